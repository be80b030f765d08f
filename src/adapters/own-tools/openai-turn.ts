// Guards each kind of tool of `@openai/agents`. The types here are the parts of the SDK's that are used.
import { randomUUID } from "node:crypto";
import type { OwnAction } from "../../agents/index.js";
import { readPatch } from "../../agents/tools/patch.js";
import { attempt, messageOf } from "../../system/errors.js";
import { asObject } from "../../system/json.js";
import { plainLine } from "../../system/plain-text.js";
import {
  type Ending,
  type Gate,
  notesOf,
  type OwnCall,
  outputText,
  questionOf,
  type Ruling,
  refusalOf,
} from "./gate.js";

export interface RunContext {
  context: unknown;
  isToolApproved(call: { toolName: string; callId: string }): boolean | undefined;
}

interface Guardrail {
  type: string;
  name: string;
  run(data: {
    context: RunContext;
    toolCall: { callId: string; arguments: string; namespace?: string };
    output?: unknown;
  }): Promise<{ behavior?: { type: string; message?: unknown } }>;
}

interface ShellOutput {
  stdout: string;
  stderr: string;
  outcome: { type: string; exitCode?: number | null };
}

interface Operation {
  path: string;
  diff?: string;
  moveTo?: string;
}

type Edit = (operation: Operation, context: unknown) => Promise<{ status?: string; output?: string } | undefined>;

export interface Tool {
  type: string;
  name: string;
  needsApproval(context: RunContext, input: never, callId: string): Promise<boolean>;
  inputGuardrails?: Guardrail[];
  outputGuardrails?: Guardrail[];
  outputSchema?: object;
  /** Only a tool that is made of an agent has this. */
  on?: unknown;
  shell?: { run(action: { commands: string[] }): Promise<{ output: ShellOutput[] }> };
  editor?: Record<keyof typeof EDITS, Edit>;
}

const halts = new WeakMap<RunContext, string>();

const EDITS = { createFile: "create_file", updateFile: "update_file", deleteFile: "delete_file" } as const;
const ALLOW = { behavior: { type: "allow" } };
const rejection = (message: unknown): { behavior: { type: string; message: unknown } } => ({
  behavior: { type: "rejectContent", message },
});

/** The tool calls of one turn. The SDK asks whether each needs approval, unless it has one, and later runs it. */
export class Turn {
  readonly #gate: Gate;
  readonly #context: RunContext;
  /** By a call's id, or by the object that the SDK hands on from its approval to its tool. */
  readonly #rulings = new Map<unknown, Ruling[]>();

  constructor(gate: Gate, context: RunContext) {
    this.#gate = gate;
    this.#context = context;
    const halt = halts.get(context);
    if (halts.delete(context)) throw new Error(`A hook ended the turn. ${halt}`);
  }

  guard(tool: Tool): Tool {
    if (tool.shell) return this.#shell(tool, tool.shell);
    if (tool.editor) return this.#patch(tool, tool.editor);
    if (tool.type === "function" && !tool.on) return this.#function(tool);
    // The SDK finds a nested run by the identity of its tool, so that can't be a copy.
    const why = tool.on
      ? "it runs another agent, which needs `withHooks` itself"
      : "it is no function, shell or editor";
    this.#gate.cannotSee(tool.name, why);
    return tool;
  }

  #function(tool: Tool): Tool {
    const { name } = tool;
    const before: Guardrail["run"] = async ({ toolCall }) => {
      const { callId: id, arguments: text, namespace } = toolCall;
      const call = { name, id, input: attempt(() => JSON.parse(text)) ?? text };
      const [ruling] = (await this.#final(id, [call], namespace ? `${namespace}.${name}` : name)) as [Ruling];
      if (ruling.decision === "deny") return rejection(refusalOf(ruling) + asNotes(ruling.context));
      // The SDK has no field for a rewrite, and reads the arguments after its guardrails.
      if (ruling.updatedInput) toolCall.arguments = JSON.stringify(ruling.input);
      return ALLOW;
    };
    const after: Guardrail["run"] = async ({ toolCall: { callId: id }, output }) => {
      const [ruling] = this.#rulings.get(id) as [Ruling];
      this.#rulings.delete(id);
      const blocks = blocksIn(output);
      const text = blocks?.flatMap((block) => block.text ?? []).join("\n") ?? outputText(output);
      const notes = await this.#after({ name, id, input: ruling.input }, ruling, { result: { text } });
      if (!notes) return ALLOW;
      if (tool.outputSchema) {
        const lost = `the output of ${name} has a schema, so the model was not told what hooks said: ${notes}`;
        this.#gate.tell(`Barbless: ${plainLine(lost, 2000)}`);
        return ALLOW;
      }
      return rejection(blocks ? [...blocks, { type: "text", text: notes.trim() }] : text + notes);
    };
    // One that replaces the output is the last to run.
    const thenAfter = (own: Guardrail): Guardrail => ({
      ...own,
      async run(data) {
        const result = await own.run(data);
        if (result.behavior?.type !== "rejectContent") return result;
        const ours = await after({ ...data, output: result.behavior.message });
        return ours === ALLOW ? result : { ...result, ...ours };
      },
    });
    return {
      ...tool,
      needsApproval: (_, input, id) => this.#needsApproval(tool, id, [{ name, id, input }], ([each]) => each?.input),
      inputGuardrails: [{ type: "tool_input", name: "barbless", run: before }, ...(tool.inputGuardrails ?? [])],
      outputGuardrails: [
        ...(tool.outputGuardrails ?? []).map(thenAfter),
        { type: "tool_output", name: "barbless", run: after },
      ],
    };
  }

  #shell(tool: Tool, shell: NonNullable<Tool["shell"]>): Tool {
    type Action = { commands: string[] };
    const describe = ({ command }: { command: string }): OwnAction => ({ kind: "shell", command });
    // Each is judged alone, or an open quote in one could hide the next.
    const callsOf = ({ commands }: Action, id?: string): OwnCall[] =>
      commands.map((command) => ({ name: tool.name, id, input: { command }, describe }));
    const ruled = (action: Action, rulings: Ruling[]): Action => ({
      ...action,
      commands: rulings.map(({ input }) => (input as { command: string }).command),
    });
    const run: typeof shell.run = async (given) => {
      const rulings = await this.#final(given, callsOf(given), tool.name);
      const refused = rulings.find(({ decision }) => decision === "deny");
      if (refused) {
        const stderr = refusalOf(refused) + asNotes(refused.context);
        return { output: [{ stdout: "", stderr, outcome: { type: "exit", exitCode: null } }] };
      }
      const action = ruled(given, rulings);
      const calls = callsOf(action);
      const result = await shell.run(action).catch((error) => this.#fail(calls, rulings, error));
      const output = [...result.output];
      for (const [index, call] of calls.entries()) {
        // A shell may give one output for all commands.
        const at = Math.max(0, Math.min(index, output.length - 1));
        const own = output[at] ?? { stdout: "", stderr: "", outcome: { type: "exit", exitCode: null } };
        const ending = { result: { text: own.stdout + own.stderr, exitCode: own.outcome.exitCode ?? undefined } };
        const notes = await this.#after(call, rulings[index] as Ruling, ending);
        if (notes) output[at] = { ...own, stderr: own.stderr + notes };
      }
      return { ...result, output };
    };
    return {
      ...tool,
      needsApproval: (_, action: Action, id) =>
        this.#needsApproval(tool, action, callsOf(action, id), (rulings) => ruled(action, rulings)),
      shell: { run },
    };
  }

  #patch(tool: Tool, editor: NonNullable<Tool["editor"]>): Tool {
    const callOf = (type: string, input: Operation, id?: string): OwnCall => ({
      name: tool.name,
      id,
      input,
      describe: (operation) => editOf(type, operation),
    });
    const edit =
      (method: keyof typeof EDITS): Edit =>
      async (given, context) => {
        const [ruling] = (await this.#final(given, [callOf(EDITS[method], given)], tool.name)) as [Ruling];
        if (ruling.decision === "deny")
          return { status: "failed", output: refusalOf(ruling) + asNotes(ruling.context) };
        const operation = ruling.input as Operation;
        const call = callOf(EDITS[method], operation);
        const result = await editor[method](operation, context).catch((error) => this.#fail([call], [ruling], error));
        const text = result?.output ?? "";
        const ending = result?.status === "failed" ? { error: text } : { result: { text } };
        return { ...result, output: text + (await this.#after(call, ruling, ending)) };
      };
    return {
      ...tool,
      needsApproval: (_, operation: Operation & { type: string }, id) =>
        this.#needsApproval(tool, operation, [callOf(operation.type, operation, id)], ([each]) => each?.input),
      editor: { createFile: edit("createFile"), updateFile: edit("updateFile"), deleteFile: edit("deleteFile") },
    };
  }

  async #needsApproval(
    tool: Tool,
    key: unknown,
    calls: OwnCall[],
    inputOf: (rulings: Ruling[]) => unknown,
  ): Promise<boolean> {
    const rulings = await this.#judge(calls);
    this.#rulings.set(key, rulings);
    if (rulings.some(({ decision }) => decision === "deny")) return false;
    if (rulings.length > 0 && rulings.every(({ decision }) => decision === "allow")) return false;
    const callId = calls[0]?.id ?? "";
    const asks =
      rulings.some(({ decision }) => decision === "ask") ||
      (await tool.needsApproval(this.#context, inputOf(rulings) as never, callId));
    // An interruption has no place for a reason. The SDK asks once more when the user has approved.
    const isOpen = asks && !this.#context.isToolApproved({ toolName: tool.name, callId });
    for (const ruling of isOpen ? rulings : []) {
      if (ruling.decision !== "ask" && !ruling.updatedInput) continue;
      this.#gate.tell(`Barbless: about ${plainLine(`${tool.name}: ${questionOf(ruling)}`, 10_000)}`);
    }
    return asks;
  }

  /** The rulings on a call that the SDK is about to run. One that was approved beforehand has none yet. */
  async #final(key: unknown, calls: OwnCall[], toolName: string): Promise<Ruling[]> {
    let rulings = this.#rulings.get(key);
    if (!rulings) {
      rulings = await this.#judge(calls);
      // An approval of all calls of a tool is no answer to a hook's question about this one.
      if (this.#context.isToolApproved({ toolName, callId: randomUUID() })) {
        rulings = rulings.map((each, index) =>
          each.decision === "ask" ? this.#gate.unasked(each, calls[index] as OwnCall) : each,
        );
      }
      this.#rulings.set(key, rulings);
    }
    return rulings;
  }

  async #judge(calls: OwnCall[]): Promise<Ruling[]> {
    const rulings = await Promise.all(calls.map((call) => this.#gate.before(call)));
    for (const { halt } of rulings) if (halt !== undefined) halts.set(this.#context, halt);
    return rulings;
  }

  /** Resolves to the text that goes after the tool's output. */
  async #after(call: OwnCall, before: Ruling, ending: Ending): Promise<string> {
    const after = await this.#gate.after(call, ending);
    if (after.halt !== undefined) halts.set(this.#context, after.halt);
    return asNotes(notesOf(before, after));
  }

  async #fail(calls: OwnCall[], rulings: Ruling[], cause: unknown): Promise<never> {
    const error = messageOf(cause);
    const notes = await Promise.all(calls.map((call, index) => this.#after(call, rulings[index] as Ruling, { error })));
    throw new Error(error + notes.join(""), { cause });
  }
}

/** An output that the SDK hands to the model in parts, as an MCP tool's is. */
function blocksIn(output: unknown): { text?: string }[] | undefined {
  const blocks = [output].flat().map(asObject);
  return blocks.length > 0 && blocks.every(({ type }) => /^(?:text|image|file)$/.test(`${type}`)) ? blocks : undefined;
}

function asNotes(notes: string[]): string {
  return notes.length > 0 ? ["\n\nFrom hooks:", ...notes].join("\n") : "";
}

/** The editor changes the file that the operation names, whatever header the diff may hold. */
function editOf(type: string, { path, diff = "", moveTo }: Operation): OwnAction {
  if (type === EDITS.deleteFile) return { kind: "edit", changes: [{ kind: "delete", path, newText: "" }] };
  const header = `*** ${type === EDITS.createFile ? "Add" : "Update"} File: a\n`;
  const changes = readPatch(header + diff.replaceAll(/(?<=^|\n)[^+\n-][^\n]*/g, ""), "/");
  const move = moveTo ? ({ kind: "move", movedTo: moveTo } as const) : {};
  return { kind: "edit", changes: changes.map((change) => ({ ...change, path, ...move })) };
}
