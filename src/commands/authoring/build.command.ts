import type { Command } from "commander";
import { InputError, messageOf } from "../../system/errors.js";
import { plainText } from "../../system/plain-text.js";
import { userFolders } from "../../system/user-folders.js";

interface Flags {
  output?: string;
  watch?: boolean;
}

export function register(program: Command): void {
  program
    .command("build")
    .description("compile a typed hook or a Node script to one .wasm file")
    .argument("<source>", "a TypeScript or JavaScript file")
    .option("-o, --output <file>", "where to write it (default: beside the source)")
    .option("--watch", "build again whenever the source or one of its imports changes")
    .action(run);
}

async function run(
  source: string,
  { output = `${source.replace(/\.[^./]+$/, "")}.wasm`, watch }: Flags,
): Promise<void> {
  const { watchHook, writeHook } = await import("./write-hook.js");
  const options = { cacheFolder: userFolders().cache };
  if (!watch) {
    const report = await writeHook(source, output, options).catch((error) => {
      throw new InputError(messageOf(error));
    });
    console.log(plainText(report));
    return;
  }
  for await (const report of watchHook(source, output, options)) {
    if (typeof report === "string") console.log(plainText(`${report} Watching for changes.`));
    else console.error(plainText(`barbless: ${report.message}`));
  }
}
