// What a launcher runs. It loads launch.cjs with V8's code from an earlier run, since compiling takes a Node start.
import { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Script } from "node:vm";
import { attempt } from "../../system/errors.js";
import { userFolders } from "../../system/user-folders.js";

const filename = join(__dirname, "launch.cjs");
// V8 checks its own version, but of the source only the length.
const { ino, ctimeMs } = statSync(filename);
const stamp = Buffer.from(`${ino} ${ctimeMs} ${process.version}\n`);
const cache = join(userFolders().data, "launcher.code");
const stored = attempt(() => readFileSync(cache));
const cachedData = stored?.subarray(0, stamp.length).equals(stamp) ? stored.subarray(stamp.length) : undefined;

const script = new Script(`(function (require, __filename) {${readFileSync(filename, "utf8")}\n})`, {
  filename,
  cachedData,
});
if (cachedData === undefined || script.cachedDataRejected) {
  // At the end, it holds every function that a launch has used.
  process.once("exit", () =>
    attempt(() => {
      const draft = `${cache}.${process.pid}.draft`;
      mkdirSync(dirname(cache), { recursive: true });
      writeFileSync(draft, Buffer.concat([stamp, script.createCachedData()]), { mode: 0o600, flush: true });
      renameSync(draft, cache);
    }),
  );
}
script.runInThisContext()(require, filename);
