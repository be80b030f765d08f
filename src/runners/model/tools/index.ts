import { relative } from "node:path";
import * as z from "zod/mini";
import { messageOf } from "../../../system/errors.js";
import type { Surroundings } from "../../runner.js";
import type { ModelTool, ModelToolCall, ModelToolResult } from "../model-function.js";
import { globMatcher, regexMatcher } from "./patterns.js";
import { Workspace } from "./workspace.js";

const MAX_CALLS_PER_TURN = 20;
const MAX_RESULT_LENGTH = 32_000;
const MAX_LINE_LENGTH = 2_000;

interface Tool extends ModelTool {
  /** Yields the lines of the result, and is dropped when there are enough. */
  run(input: unknown, workspace: Workspace): AsyncIterable<string>;
}

const count = z.nullish(z.int().check(z.positive()));
const text = z.nullish(z.string());

const read = defineTool(
  "read",
  "Reads a text file of the project, with line numbers. `offset` is the first line, and `limit` the number of lines.",
  z.object({ path: z.string(), offset: count, limit: count }),
  async function* ({ path, offset, limit }, workspace) {
    const first = offset ?? 1;
    const lines = workspace.linesOf(await workspace.locate(path)).slice(first - 1);
    for (const [index, line] of lines.slice(0, limit ?? undefined).entries()) yield `${first + index}\t${line}`;
  },
);

const glob = defineTool(
  "glob",
  "Lists the files that match a glob, such as src/**/*.{ts,js}, under `path` or in the whole project.",
  z.object({ pattern: z.string(), path: text }),
  async function* ({ pattern, path }, workspace) {
    const start = await workspace.locate(path ?? ".");
    const matches = globMatcher(pattern);
    for await (const file of workspace.filesUnder(start)) {
      if (matches(pattern.startsWith("/") ? file : relative(start, file))) yield workspace.nameOf(file);
    }
  },
);

const grep = defineTool(
  "grep",
  "Finds lines by an RE2 regular expression, in `path` or in the whole project. `glob` picks files, such as *.ts.",
  z.object({ pattern: z.string(), path: text, glob: text, ignoreCase: z.nullish(z.boolean()) }),
  async function* ({ pattern, path, glob: only, ignoreCase }, workspace) {
    const matches = regexMatcher(pattern, ignoreCase ?? false);
    const isPicked = globMatcher(`**/${only?.replace(/^\.?\//, "") || "*"}`);
    for await (const file of workspace.filesUnder(await workspace.locate(path ?? "."))) {
      const name = workspace.nameOf(file);
      for (const [index, line] of (isPicked(name) ? workspace.linesOrNone(file) : []).entries()) {
        if (workspace.shouldPause) await workspace.pause();
        if (matches(line.slice(0, MAX_LINE_LENGTH))) yield `${name}:${index + 1}:${line}`;
      }
    }
  },
);

const ALL = [read, glob, grep];

export const TOOLS: ModelTool[] = ALL.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));

/** Runs one turn's calls. A mistake in one goes back to the model as that call's result. */
export async function runTools(
  calls: readonly ModelToolCall[],
  surroundings: Surroundings,
  signal: AbortSignal,
): Promise<ModelToolResult[]> {
  const results: ModelToolResult[] = [];
  for (const { id, name, input } of calls) {
    try {
      if (results.length >= MAX_CALLS_PER_TURN) throw new Error(`A turn has at most ${MAX_CALLS_PER_TURN} calls.`);
      // Prompts often spell these as an agent does: Read, Glob and Grep.
      const tool = ALL.find((known) => known.name === name.toLowerCase());
      if (!tool) throw new Error("There is no such tool. Use read, glob or grep.");
      results.push({ id, text: await collect(tool.run(input, new Workspace(surroundings, signal))), isError: false });
    } catch (error) {
      results.push({ id, text: messageOf(error), isError: true });
    }
  }
  return results;
}

async function collect(lines: AsyncIterable<string>): Promise<string> {
  let result = "";
  for await (const line of lines) {
    if (result.length > MAX_RESULT_LENGTH) return `${result}(There is more. Ask for a narrower part.)`;
    result += line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH)}…\n` : `${line}\n`;
  }
  return result || "(Nothing.)";
}

function defineTool<Input>(
  name: string,
  description: string,
  schema: z.ZodMiniType<Input>,
  run: (input: Input, workspace: Workspace) => AsyncIterable<string>,
): Tool {
  const { $schema: _, ...inputSchema } = z.toJSONSchema(schema);
  return {
    name,
    description,
    inputSchema,
    run(input, workspace) {
      const parsed = schema.safeParse(input);
      if (!parsed.success) throw new Error(`The input doesn't fit the tool's schema. ${z.prettifyError(parsed.error)}`);
      return run(parsed.data, workspace);
    },
  };
}
