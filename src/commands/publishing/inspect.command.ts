import type { Command } from "commander";
import { plainText } from "../../system/plain-text.js";
import { describeInspection } from "./describe.js";
import { inspect } from "./inspect.js";
import { obtain } from "./sources/obtain.js";
import { parseSource } from "./sources/source.js";

export function register(program: Command): void {
  program
    .command("inspect")
    .description("show a hook's manifest, digest, signer and imports, without running it")
    .argument("<source>", "a .wasm file, or anything else that `add` takes")
    .option("--json", "print JSON")
    .action(async (source: string, flags: { json?: boolean }) => {
      const { binary, from } = await obtain(parseSource(source), process.env);
      const inspection = inspect(binary, from);
      console.log(flags.json ? plainText(JSON.stringify(inspection, null, 2)) : describeInspection(inspection));
    });
}
