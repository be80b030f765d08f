import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { locate } from "../../src/config/place.js";
import { loadHooks } from "../../src/engine/load-hooks.js";
import { userFolders } from "../../src/system/user-folders.js";
import { reviewTrust } from "../../src/trust/index.js";
import { storeFileOf } from "../../src/trust/store.js";
import { hooksOn, makeWorld, payload, shellEvent, writeFile } from "../support/world.js";

export const CANARY = "canary-7f3a9c";
export const command = (text: string, options = {}) => ({ type: "command", command: text, ...options });
export const answer = (fields: object, event = "PreToolUse") => ({
  hookSpecificOutput: { hookEventName: event, ...fields },
});
export const printing = (output: object) => `printf '%s' '${JSON.stringify(output)}'`;

/** A user with canaries in the home, the environment and the project's secrets, and a project to fill. */
export function strangeProject(extraEnv: Record<string, string> = {}) {
  const world = makeWorld({ CANARY_TOKEN: CANARY, ...extraEnv });
  const { project, env, root } = world;
  const canaries = [
    world.inHome(".ssh/id_ed25519", CANARY),
    world.inProject(".env", `TOKEN=${CANARY}`),
    writeFile(join(root, "outside.txt"), CANARY),
  ];
  const before = canaries.map((file) => readFileSync(file, "utf8"));
  /** Whatever runs free makes this file. */
  const mark = join(root, "mark");
  return {
    ...world,
    mark,
    outside: join(root, "outside.txt"),
    storeFile: storeFileOf(project, userFolders(env)),
    hooks: (handlers: object[], event = "PreToolUse") =>
      world.inProject(".barbless/hooks.json", hooksOn(event, handlers)),
    userConfig: (config: object) => world.inHome(".config/barbless/hooks.json", config),
    review: (jailed = false) => reviewTrust({ cwd: project, env, jailed }),
    trust: async (jailed = false) => (await reviewTrust({ cwd: project, env, jailed })).approve(),
    admitted: async () => (await loadHooks(locate({ cwd: project, env }), {})).hooks,
    shell: (text: string) => shellEvent(text, "claude", { cwd: project }),
    edited: (path: string, event = "PostToolUse") =>
      payload(`claude-code/${event}-Write`, { cwd: project, tool_input: { file_path: path, content: "" } }),
    expectUnharmed(outcome: unknown) {
      expect(JSON.stringify(outcome)).not.toContain(CANARY);
      expect(existsSync(mark)).toBe(false);
      expect(canaries.map((file) => readFileSync(file, "utf8"))).toEqual(before);
    },
  };
}

export type StrangeProject = ReturnType<typeof strangeProject>;

/** A server on loopback, or on a Unix socket, that counts who reaches it. */
export async function canaryServer(socketPath?: string) {
  const seen = { connections: 0, port: 0 };
  const server = createServer((socket) => {
    seen.connections++;
    socket.on("error", () => {}).resume();
    socket.end("HTTP/1.1 200 OK\r\ncontent-length: 0\r\n\r\n");
  });
  await new Promise<void>((resolve) =>
    server.listen(socketPath ? { path: socketPath } : { host: "127.0.0.1", port: 0 }, resolve),
  );
  onTestFinished(() => void server.close());
  seen.port = (server.address() as { port: number }).port;
  return seen;
}
