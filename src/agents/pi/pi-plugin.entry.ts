// Runs inside pi. There a throw before a tool is a deny, so nothing here throws.
import type { JsonObject } from "../../event/event.js";
import { plainText } from "../../system/plain-text.js";
import {
  type Block,
  consult,
  type Heard,
  replaceInPlace,
  type Send,
  textIn,
  withFeedback,
} from "../in-process/exchange.js";

interface Context {
  cwd: string;
  hasUI: boolean;
  model?: { id: string };
  sessionManager: { getSessionId(): string; getSessionFile(): string | undefined };
  ui: { notify(message: string, level: string): void; confirm(title: string, message: string): Promise<boolean> };
}

interface Call {
  toolName: string;
  toolCallId: string;
  input: JsonObject;
}

interface Events {
  session_start: { reason: string };
  session_shutdown: { reason: string };
  session_before_compact: { reason: string; customInstructions?: string };
  input: { text: string; streamingBehavior?: string };
  tool_call: Call;
  tool_result: Call & { content: Block[]; isError: boolean; structuredContent?: { exit_code?: number } };
  agent_before_settle: { outcome: string; entries: object[] };
}

interface Host {
  on<Name extends keyof Events>(name: Name, handler: (event: Events[Name], context: Context) => unknown): void;
  sendMessage(message: object, options: object): void;
}

export function plugin(pi: Host, send: Send): void {
  let isContinued = false;
  const tell = ({ hasUI, ui }: Context, message: string): void =>
    hasUI ? ui.notify(message, "warning") : console.error(message);
  function judge(hook_event_name: string, context: Context, fields: JsonObject): Promise<Heard> {
    const { cwd, model, sessionManager: session } = context;
    const about = {
      session_id: session.getSessionId(),
      transcript_path: session.getSessionFile(),
      cwd,
      model: model?.id,
    };
    return consult(send, "pi", { hook_event_name, ...about, ...fields }, (message) => tell(context, message));
  }
  const toolFields = (call: Call): JsonObject => ({
    tool_name: call.toolName,
    tool_input: call.input,
    tool_use_id: call.toolCallId,
  });

  pi.on("tool_call", async (call, context) => {
    const { denied, asked, input } = await judge("PreToolUse", context, toolFields(call));
    if (denied !== undefined) return { block: true, reason: denied };
    if (input) replaceInPlace(call.input, input);
    if (asked === undefined) return undefined;
    const question = plainText(`${asked}\n\n${JSON.stringify(call.input, null, 2)}`.trim());
    const isAgreed =
      context.hasUI && (await context.ui.confirm(`Run ${plainText(call.toolName)}?`, question).catch(() => false));
    return isAgreed
      ? undefined
      : { block: true, reason: `${asked}\nA hook wants the user's consent to this call, and didn't get it.`.trim() };
  });

  pi.on("tool_result", async (call, context) => {
    const { content, isError, structuredContent } = call;
    const [text, exitCode] = [textIn(content), structuredContent?.exit_code];
    // A command that exits non-zero has run, and its output may need redacting.
    const heard =
      isError && exitCode === undefined
        ? await judge("PostToolUseFailure", context, { ...toolFields(call), error: text })
        : await judge("PostToolUse", context, { ...toolFields(call), tool_response: { text, exitCode } });
    if (heard.result !== undefined) return { content: withFeedback(content, heard) };
    // It drops the structured form unless that is handed back.
    return heard.context ? { content: withFeedback(content, heard), structuredContent } : undefined;
  });

  pi.on("input", async ({ text, streamingBehavior }, context) => {
    isContinued = false;
    const heard = await judge("UserPromptSubmit", context, { prompt: text });
    if (heard.denied !== undefined) {
      tell(context, plainText(heard.denied));
      return { action: "handled" };
    }
    const message = { customType: "barbless", content: heard.context, display: false };
    if (heard.context) pi.sendMessage(message, { deliverAs: streamingBehavior ?? "nextTurn" });
    return { action: "continue" };
  });

  pi.on("agent_before_settle", async ({ outcome, entries }, context) => {
    if (outcome !== "completed") return undefined;
    const { denied } = await judge("Stop", context, { stop_hook_active: isContinued });
    isContinued = denied !== undefined;
    const message = { type: "custom_message", customType: "barbless", content: denied, display: true };
    return isContinued ? { entries: [...entries, message], continue: true } : undefined;
  });

  pi.on("session_start", async ({ reason }, context) => {
    const source = reason === "startup" ? reason : reason === "new" ? "clear" : "resume";
    if (reason !== "reload") await judge("SessionStart", context, { source });
  });
  pi.on("session_shutdown", async ({ reason }, context) => {
    if (reason !== "reload") await judge("SessionEnd", context, { reason: reason === "new" ? "clear" : "other" });
  });
  pi.on("session_before_compact", async ({ reason, customInstructions: custom_instructions }, context) => {
    await judge("PreCompact", context, { trigger: reason === "manual" ? reason : "auto", custom_instructions });
  });
}
