import programs from "barbless:hook/process@1.1.0";
import { needCall } from "./call.js";
import { asking, witOption, witString } from "./wit.js";

export interface Ended {
  exitCode: number;
  stdout: Uint8Array;
  stderr: Uint8Array;
}

export function runProgram(program: string, args: readonly unknown[], stdin?: Uint8Array, cwd?: string): Ended {
  needCall("exec");
  return asking(() =>
    programs.exec({ program: witString(program), args: args.map(witString), stdin, cwd: witOption(cwd) }),
  );
}
