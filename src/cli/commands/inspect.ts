import type { Command } from "commander";
import { describeInspection } from "../../publish/describe.js";
import { inspect } from "../../publish/inspect.js";
import { obtain } from "../../publish/sources/obtain.js";
import { parseSource } from "../../publish/sources/source.js";
import { plainText } from "../../system/plain-text.js";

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
