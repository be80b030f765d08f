import type { Command } from "commander";
import { userFolders } from "../../system/user-folders.js";
import { defaultKeyFile, generateKey } from "./keys.js";

export function register(program: Command): void {
  program
    .command("keygen")
    .description("make an Ed25519 key for `publish --sign`, or show the one that is there")
    .option("-o, --output <file>", "the key's file (default: in Barbless's data folder)")
    .action(({ output = defaultKeyFile(userFolders()) }: { output?: string }) => {
      const { signer, isNew } = generateKey(output);
      console.log(`${isNew ? "Made a key in" : "Kept the key that is already in"} ${output}\nSigner: ${signer}`);
      if (isNew) console.log("Keep the file secret, and back it up: users accept updates from this key only.");
    });
}
