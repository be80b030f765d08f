import type { Command } from "commander";
import { locate } from "../../config/place.js";
import { plainText } from "../../system/plain-text.js";
import { confirm } from "../confirm.js";
import { type AddOptions, add } from "./add.js";
import { grantsSchema } from "./manifest.js";
import { parseChecked, parseJson } from "./parse-json.js";

export function register(program: Command): void {
  program
    .command("add")
    .description("get or update a hook, and pin it in your config")
    .argument(
      "<source>",
      "REGISTRY/NAME[:TAG], npm:PACKAGE[@VERSION], an https URL, a path or a ready-made hook's name",
    )
    .option("-y, --yes", "agree to what it asks for")
    .option("--project", "write to the project's config")
    .option("--name <name>", "its name in the config (default: the manifest's)")
    .option("--sha256 <digest>", "refuse other bytes")
    .option("--signer <key>", "refuse another signer; also accepts a change of signer (`none`: unsigned)")
    .option("--replace", "let it replace a hook of the same name from elsewhere")
    .option(
      "--event <name>",
      "run it on this event, not the manifest's; may be repeated",
      (name, earlier: string[] = []) => [...earlier, name],
    )
    .option("--matcher <pattern>", "with this matcher, not the manifest's")
    .option("--grants <json>", "grants beside those that it asks for", (text) =>
      parseChecked(grantsSchema, text, "--grants"),
    )
    .option("--hook-config <json>", "the hook's own `config`", (text) => parseJson(text, "--hook-config"))
    .action(async (source: string, flags: AddOptions & { yes?: boolean }) => {
      const agree = async (offer: string): Promise<boolean> => {
        console.log(offer);
        return flags.yes || confirm("Add it?");
      };
      console.log(plainText(await add(source, flags, locate({}), agree)));
    });
}
