import { relative } from "node:path";
import type { CommandHandler, Hook, HttpHandler, WasmHandler } from "../config/hook.js";
import type { Grants } from "../event/grants.js";
import { DEFAULT_WASM_MEMORY_MB } from "../event/limits.js";
import { plainText } from "../system/plain-text.js";
import { readyMadeName } from "../system/ready-made.js";

/** A repository's text, whole and on one line, with nothing in it that could hide or move any part. */
export function shown(text: string): string {
  return plainText(text)
    .replace(/\n/g, "\\n")
    .replace(/\t/g, "\\t")
    .replace(/[^\S ]|[\p{Cf}\p{Default_Ignorable_Code_Point}\u2800]/gu, (character) => `\\u{${hexOf(character)}}`)
    .replace(/ {9,}/g, ({ length }) => ` [${length} spaces] `);
}

function hexOf(character: string): string {
  return (character.codePointAt(0) as number).toString(16);
}

/** What a hook is and may do once approved, as sentences. They hold the repository's text: pass each to `shown`. */
export function describeHook(hook: Hook, project: string, jailed: boolean): { what: string; powers: string[] } {
  const { handler } = hook;
  const seconds = `It has ${hook.timeoutMs / 1000} s${hook.onFailure === "block" ? ", and blocks the call if it fails" : ""}.`;
  const notJailed = ["It stays skipped: a jail can't hold a hook of this type."];
  switch (handler.type) {
    case "wasm": {
      const module = readyMadeName(handler.module)
        ? `${handler.module}, which comes with Barbless`
        : relative(project, handler.module);
      const what = `Runs in the Wasm sandbox: ${module}${listed(" with the arguments ", handler.args)}`;
      return { what, powers: [...wasmPowers(handler, jailed), seconds] };
    }
    case "command": {
      const where = jailed ? "in the jail" : "as you, with no sandbox";
      const what = `Runs ${where}: ${handler.command}${listed(" with the arguments ", handler.args)}`;
      return { what, powers: [...commandPowers(handler, jailed), seconds] };
    }
    case "http":
      return {
        what: `Sends each event, with the prompts and file contents in it, to: ${handler.url}`,
        powers: jailed ? notJailed : [...httpPowers(handler), ANY_ANSWER, seconds],
      };
    case "prompt":
    case "agent": {
      const tools = handler.type === "agent" ? ["The model can read the project's files."] : [];
      return {
        what: `Asks ${handler.model ?? "a model"} about each event, at your cost: ${handler.prompt}`,
        powers: jailed ? notJailed : [...tools, "It can block calls and keep the agent at work.", seconds],
      };
    }
    case "unsupported":
      return { what: `Never runs: ${handler.why}`, powers: [] };
  }
}

const SPEAKS = "It can block calls, tell the model anything, halt the agent and keep it at work.";
const ANY_ANSWER = "Its answer can approve and rewrite tool calls, and tell the model anything.";

function wasmPowers({ grants, limits, config, env, from, signer }: WasmHandler, jailed: boolean): string[] {
  const where = jailed ? "in the jail" : "as you, with no sandbox";
  return sentences(
    listed("Reads files: ", grants.read),
    listed("Writes files: ", grants.write),
    listed("Reaches these hosts, and can send them all that it reads: ", grants.net),
    listed(`Runs programs ${where}: `, grants.exec),
    grants.exec.length > 0 &&
      "A formatter, a linter or a test runner loads the repository's code, which this approval does not cover.",
    grants.git && "Reads git's branch, status and staged files.",
    ...sharedPowers(grants),
    limits.fuel !== undefined && `Its fuel limit is ${limits.fuel}.`,
    limits.memoryMb !== undefined && `Its memory limit is ${limits.memoryMb} MiB (default: ${DEFAULT_WASM_MEMORY_MB}).`,
    config !== undefined && `Its config is ${JSON.stringify(config)}`,
    variables(env),
    from && `The project says, unchecked, that it is from ${from}${signer ? `, signed by ${signer}` : ""}.`,
    SPEAKS,
  );
}

function commandPowers({ grants, env, async }: CommandHandler, jailed: boolean): string[] {
  const both = [variables(env), async && "It runs in the background."];
  if (!jailed) {
    return sentences(
      "It can do all that you can: read your keys, change any file, use the network.",
      ANY_ANSWER,
      ...both,
    );
  }
  return sentences(
    "It reads the project, secrets hidden, and may change the files that the agent just edited. What else it writes stays private. It has no network.",
    listed("Also reads the secrets named in: ", grants.read),
    grants.net.length > 0 && "It asks for net, which the jail never gives.",
    ...sharedPowers(grants),
    ...both,
    SPEAKS,
  );
}

function sharedPowers({ env, transcript, allow, rewrite }: Grants): (string | false)[] {
  return [
    listed("Reads your environment variables: ", env),
    transcript && "Reads the whole conversation (transcript).",
    allow && "Approves tool calls in your place, skipping the permission prompt (allow).",
    rewrite && "Changes a tool call, such as a shell command, before it runs (rewrite).",
  ];
}

function httpPowers({ headers = {}, allowedEnvVars, env }: HttpHandler): string[] {
  return sentences(
    Object.keys(headers).length > 0 && `Sends the headers ${JSON.stringify(headers)}`,
    listed("May send your environment variables: ", allowedEnvVars),
    variables(env),
  );
}

function variables(env: Record<string, string> = {}): string | false {
  return Object.keys(env).length > 0 && `Sets the variables ${JSON.stringify(env)}`;
}

function listed(lead: string, items: readonly string[] = []): string {
  return items.length > 0 ? lead + items.map((item) => JSON.stringify(item)).join(", ") : "";
}

function sentences(...all: (string | false | undefined)[]): string[] {
  return all.filter((each): each is string => Boolean(each));
}
