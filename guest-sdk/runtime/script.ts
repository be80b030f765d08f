import host from "barbless:hook/script@1.1.0";
import { beginCall, endCall, sealCall } from "./call.js";
import { loop, resetLoop, runLoop, runTask } from "./jobs.js";
import { children } from "./node/child-node.js";
import console from "./node/console.js";
import { fileUrlOf } from "./node/file-url.js";
import { gap, missing } from "./node/missing.js";
import { moduleLoader } from "./node/module.js";
import { reportAbsentFiles } from "./node/own-folders.js";
import { entry, process, termination } from "./node/process.js";
import { flushOutput } from "./node/stdio.js";
import { reportUnsetVariables } from "./node/variables.js";
import { compile, type Program, type Scope, scopeOf } from "./program.js";
import { rejections } from "./promise.js";

/** Node's code for a top-level `await` that never ends. */
const UNFINISHED = 13;

/** Compiles a Node script, and makes the `run` of wasi:cli. All but the script's own code runs here, in the build. */
export function script(program: Program): { run(): void } {
  const main = compile(program);
  const require = moduleLoader(program.modules, () => locate(entry.name));
  const scope = scopeOf(program, locate, require, missing);
  entry.name = program.files[0] as string;
  Object.assign(globalThis, { process, console });
  loop.onUncaught = onUncaught;
  rejections.onUnhandled = (reason, promise) => {
    if (!process.emit("unhandledRejection", reason, promise)) onUncaught(reason, "unhandledRejection");
  };

  const runToEnd = (): void => {
    let isWaiting = false;
    runTask(() => {
      let finished = main(scope, require);
      if (scope.scripts) {
        children.names = Object.keys(scope.scripts);
        finished = scope.scripts[entry.name]?.();
      }
      isWaiting = finished !== undefined;
      finished
        ?.then(undefined, (error) => loop.stopped || onUncaught(error))
        .then(() => {
          isWaiting = false;
        });
    });
    runLoop();
    if (process.listenerCount("beforeExit") > 0) {
      runTask(() => process.emit("beforeExit", process.exitCode ?? 0));
      runLoop();
    }
    if (isWaiting) process.exitCode ??= UNFINISHED;
    runTask(() => termination.end());
  };
  children.run = runToEnd;

  return {
    run() {
      beginCall();
      runToEnd();
      sealCall(undefined);
      flushOutput();
      reportUnsetVariables();
      reportAbsentFiles();
      if (termination.code) host.setExitCode(termination.code);
      endCall();
      resetLoop();
    },
  };
}

function onUncaught(error: unknown, origin: string = "uncaughtException"): void {
  let fatal = error;
  let code = 1;
  try {
    if (process.emit("uncaughtException", error, origin)) return;
  } catch (inListener) {
    if (loop.stopped) return;
    fatal = inListener;
    code = 7;
  }
  console.error?.(fatal as never);
  termination.end(code);
}

function locate(name: string): ReturnType<Scope["locate"]> {
  let folder = entry.folder();
  let rest = name;
  for (; rest.startsWith("../"); rest = rest.slice(3)) folder = folder.slice(0, folder.lastIndexOf("/"));
  const filename = `${folder}/${rest}`;
  const dirname = filename.slice(0, filename.lastIndexOf("/")) || "/";
  const meta = {
    dirname,
    filename,
    main: name === entry.name,
    get resolve(): unknown {
      return gap("import.meta.resolve");
    },
    get url(): string {
      return fileUrlOf(filename);
    },
  };
  const isMain = meta.main && !entry.isInline();
  return {
    ...{ dirname, filename, meta, parent: isMain ? null : {} },
    get main(): object | undefined {
      if (entry.isInline()) return undefined;
      const place = locate(entry.name);
      return { filename: place.filename, path: place.dirname };
    },
  };
}
