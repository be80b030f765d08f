// For Vercel's `ai` package. The types here are the parts of the SDK's that are used.
import type { Engine } from "../engine/engine.js";
import type { Outcome } from "../event/outcome.js";
import { messageOf } from "../system/errors.js";
import { asObject, isObject } from "../system/json.js";
import { plainText } from "../system/plain-text.js";
import {
  type Ending,
  Gate,
  type GuardOptions,
  notesOf,
  type OwnCall,
  outputText,
  questionOf,
  type Ruling,
  refusalOf,
} from "./own-tools/gate.js";

export type { GuardOptions };

interface Message {
  role: string;
  content: string | { type: string; toolCallId?: string; approvalId?: string; approved?: boolean }[];
}

interface Execution {
  toolCallId: string;
  messages: Message[];
  abortSignal?: AbortSignal;
}

type Status = string | { type: string; reason?: string } | undefined;
type Policy<Answer> = Answer | ((input: unknown, options: object) => Answer | PromiseLike<Answer>);

interface Tool {
  execute?(input: unknown, execution: Execution): unknown;
  needsApproval?: Policy<boolean>;
  isProviderExecuted?: boolean;
  experimental_toolCaller?: unknown;
}

interface Approval {
  toolCall: { toolName: string; toolCallId: string; input: unknown; providerExecuted?: boolean };
  tools?: Record<string, Tool>;
  toolsContext?: Record<string, unknown>;
  runtimeContext: unknown;
  messages: Message[];
}

interface Step {
  messages: Message[];
}

interface Settings {
  tools?: Record<string, Tool>;
  abortSignal?: AbortSignal;
  toolApproval?: Record<string, Policy<Status>> | ((approval: Approval) => Status | PromiseLike<Status>);
  prepareStep?(step: Step): Partial<Step> | undefined | PromiseLike<Partial<Step> | undefined>;
}

/** What hooks have said of a call, until the model's next step. That may be under other settings, so the engine has it. */
const unheard = new WeakMap<Engine, Map<string, { notes: string[]; halt?: string }>>();
const MAX_UNHEARD = 1000;

/** The settings of `generateText`, `streamText` or a `ToolLoopAgent`, with an engine's hooks around each tool call. */
export function withHooks<Given extends object>(engine: Engine, settings: Given, options: GuardOptions = {}): Given {
  const own: Settings = settings;
  const gate = new Gate(engine, options);
  const said = unheard.get(engine) ?? new Map();
  unheard.set(engine, said);
  const keyOf = (callId?: string): string => `${options.session?.id}\n${callId}`;
  /** By the call's input, which the SDK hands on from its approval to its tool. */
  const rulings = new WeakMap<object, Ruling>();
  const guardedTools = new WeakSet<object>();
  const halts = new WeakSet<Message>();

  const keep = ({ id }: OwnCall, notes: string[], halt: Outcome["halt"]): void => {
    if (notes.length === 0 && halt === undefined) return;
    if (halt !== undefined) gate.tell(`Barbless: a hook ended the turn. ${plainText(halt)}`);
    said.set(keyOf(id), { notes, halt });
    if (said.size > MAX_UNHEARD) said.delete(said.keys().next().value);
  };

  const toolApproval = async (approval: Approval): Promise<Status> => {
    const { toolName: name, toolCallId: id, input, providerExecuted } = approval.toolCall;
    if (providerExecuted) return ownStatus(own, approval);
    const call = { name, id, input, signal: own.abortSignal };
    const runsHere = guardedTools.has(approval.tools?.[name]?.execute ?? {});
    let ruling = await gate.before(call);
    if (ruling.updatedInput && !runsHere) ruling = gate.withoutRewrite(ruling, call);
    if (ruling.decision === "deny" || !runsHere) keep(call, ruling.context, ruling.halt);
    if (ruling.decision === "deny") return { type: "denied", reason: refusalOf(ruling) };
    if (isObject(input)) rulings.set(input, ruling);

    const status = await ownStatus(own, { ...approval, toolCall: { ...approval.toolCall, input: ruling.input } });
    const type = typeof status === "object" ? status.type : status;
    if (type === "denied") return status;
    if (type === "user-approval" && ruling.decision === "allow") return "approved";
    const asks = ruling.decision === "ask" || (type === "user-approval" && ruling.updatedInput);
    return asks ? { type: "user-approval", reason: questionOf(ruling) } : status;
  };

  /** Generated code calls tools with no approval, and other settings may replace ours, so this judges too. */
  const guarded = (name: string, execute: NonNullable<Tool["execute"]>): Tool["execute"] => {
    const run = (call: OwnCall, given: Ruling, execution: Execution): unknown => {
      const ruling = given.decision === "ask" && !isApproved(execution) ? gate.unasked(given, call) : given;
      if (ruling.decision === "deny") {
        keep(call, ruling.context, ruling.halt);
        throw new Error(refusalOf(ruling));
      }
      return watched(
        () => execute(ruling.input, execution),
        async (ending) => {
          const after = await gate.after({ ...call, input: ruling.input }, ending);
          keep(call, notesOf(ruling, after), after.halt);
        },
      );
    };
    const guard: Tool["execute"] = (input, execution) => {
      const call = { name, id: execution.toolCallId, input, signal: execution.abortSignal };
      const ruling = rulings.get(asObject(input));
      rulings.delete(asObject(input));
      if (ruling) return run(call, ruling, execution);
      return gate.before(call).then((fresh) => lastOf(run(call, fresh, execution)));
    };
    guardedTools.add(guard);
    return guard;
  };

  const prepareStep = async (step: Step): Promise<object> => {
    const messages = [...step.messages];
    for (const { toolCallId, type } of partsOf(messages.slice(messages.findLastIndex(isModels) + 1))) {
      const heard = type === "tool-result" && said.get(keyOf(toolCallId));
      if (!heard) continue;
      said.delete(keyOf(toolCallId));
      const ending = heard.halt === undefined ? [] : [`The turn ends here. ${heard.halt}`];
      const message = { role: "user", content: ["From hooks:", ...heard.notes, ...ending].join("\n") };
      messages.push(message);
      if (ending.length > 0) halts.add(message);
    }
    const prepared = await own.prepareStep?.({ ...step, messages });
    const isHalted = messages.some((message) => halts.has(message));
    return {
      ...prepared,
      messages: prepared?.messages ?? messages,
      ...(isHalted && { activeTools: [], toolChoice: "none" }),
    };
  };

  const tools = Object.entries(own.tools ?? {}).map(([name, tool]): [string, Tool] => {
    if (tool.isProviderExecuted) gate.cannotSee(name, "the model's provider runs it");
    // The SDK makes another `execute` for a tool that calls others.
    if (!tool.execute || tool.experimental_toolCaller) return [name, tool];
    return [name, { ...tool, execute: guarded(name, tool.execute.bind(tool)) }];
  });
  return { ...settings, ...(own.tools && { tools: Object.fromEntries(tools) }), toolApproval, prepareStep };
}

/** What the embedder's own settings say of a call, in the SDK's order. */
async function ownStatus({ toolApproval = {} }: Settings, approval: Approval): Promise<Status> {
  if (typeof toolApproval === "function") return toolApproval(approval);
  const { toolCall, tools, toolsContext, runtimeContext, messages } = approval;
  const { toolName, toolCallId, input } = toolCall;
  const context = toolsContext?.[toolName];
  const policy = Object.hasOwn(toolApproval, toolName) ? toolApproval[toolName] : undefined;
  if (typeof policy === "function")
    return policy(input, { toolCallId, messages, toolContext: context, runtimeContext });
  const needs = tools?.[toolName]?.needsApproval;
  if (policy) return policy;
  const isNeeded = typeof needs === "function" ? await needs(input, { toolCallId, messages, context }) : needs;
  return isNeeded ? "user-approval" : undefined;
}

/** The SDK runs a call that waited for the user when the last message approves it. */
function isApproved({ toolCallId, messages }: Execution): boolean {
  const asked = partsOf(messages).findLast((part) => part.approvalId && part.toolCallId === toolCallId);
  return !!asked && partsOf(messages.slice(-1)).some((part) => part.approved && part.approvalId === asked.approvalId);
}

function partsOf(messages: Message[]): Exclude<Message["content"], string> {
  return messages.flatMap(({ content }) => (typeof content === "string" ? [] : content));
}

function isModels({ role }: Message): boolean {
  return role === "assistant";
}

/** Runs a tool, and then `onEnd`. A tool that streams its output still does. */
function watched(execute: () => unknown, onEnd: (ending: Ending) => Promise<void>): unknown {
  const succeed = async (output: unknown): Promise<unknown> => {
    await onEnd({ result: { text: outputText(output) } });
    return output;
  };
  const fail = async (error: unknown): Promise<never> => {
    await onEnd({ error: messageOf(error) });
    throw error;
  };
  async function* streamed(outputs: AsyncIterable<unknown>): AsyncIterable<unknown> {
    let last: unknown;
    try {
      for await (last of outputs) yield last;
    } catch (error) {
      await fail(error);
    }
    await succeed(last);
  }
  try {
    const result = execute();
    return isStream(result) ? streamed(result) : Promise.resolve(result).then(succeed, fail);
  } catch (error) {
    return fail(error);
  }
}

async function lastOf(result: unknown): Promise<unknown> {
  let last = result;
  if (isStream(result)) for await (last of result);
  return last;
}

function isStream(value: unknown): value is AsyncIterable<unknown> {
  return isObject(value) && Symbol.asyncIterator in value;
}
