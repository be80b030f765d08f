import type { CurrentCall, HostImports } from "../../guest-call.js";
import { readStdin } from "../stdin.js";
import { InputStream, OutputStream } from "./io-streams.js";

/** `wasi:cli`. No stream is a terminal. */
export function cliImports(current: CurrentCall): HostImports {
  const noTerminal = (): undefined => undefined;
  return {
    "wasi:cli/environment": {
      getEnvironment: () => current().ask("environment"),
      getArguments: () => current().spec.args,
      initialCwd: () => current().spec.script?.cwd ?? current().session().cwd,
    },
    "wasi:cli/exit": {
      exit: ({ tag }: { tag: "ok" | "err" }) => current().exit(tag === "ok" ? 0 : 1),
      exitWithCode: (code: number) => current().exit(code & 0xff),
    },
    "wasi:cli/stdin": { getStdin: () => new InputStream(current(), (maxBytes) => readStdin(current(), maxBytes)) },
    "wasi:cli/stdout": { getStdout: () => new OutputStream(current(), current().stdout) },
    "wasi:cli/stderr": { getStderr: () => new OutputStream(current(), current().stderr) },
    "wasi:cli/terminal-input": { TerminalInput: class {} },
    "wasi:cli/terminal-output": { TerminalOutput: class {} },
    "wasi:cli/terminal-stdin": { getTerminalStdin: noTerminal },
    "wasi:cli/terminal-stdout": { getTerminalStdout: noTerminal },
    "wasi:cli/terminal-stderr": { getTerminalStderr: noTerminal },
  };
}
