import type { Command } from "commander";
import { plainText } from "../../system/plain-text.js";
import { scaffold } from "./scaffold.js";

export function register(program: Command): void {
  program
    .command("new")
    .description("make a folder with a hook and its test")
    .argument("<name>", "the hook's name, which is also its folder")
    .action((name: string) => {
      const files = scaffold(name);
      console.log(plainText(`Made ${name}, with ${files.join(", ")}.\nIn that folder, run \`barbless test\`.`));
    });
}
