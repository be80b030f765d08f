import type { Command } from "commander";
import { locate } from "../../config/place.js";
import { plainText } from "../../system/plain-text.js";
import { readyMadeNames, readyMadeSource } from "../../system/ready-made.js";
import { userFolders } from "../../system/user-folders.js";
import { confirm } from "../confirm.js";
import { append } from "../discovery-flags.js";
import { printJson } from "../json-output.js";
import { type AddOptions, add } from "./add.js";
import { describeInspection, describeReadyMade } from "./describe.js";
import { fetchPinned } from "./fetch.js";
import { inspect } from "./inspect.js";
import { defaultKeyFile, generateKey } from "./keys.js";
import { declaredManifest, grantsSchema } from "./manifest.js";
import { parseChecked, parseJson } from "./parse-json.js";
import { type PublishOptions, publish } from "./publish.js";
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

  program
    .command("keygen")
    .description("make an Ed25519 key for `publish --sign`, or show the one that is there")
    .option("-o, --output <file>", "the key's file (default: in Barbless's data folder)")
    .action(({ output = defaultKeyFile(userFolders()) }: { output?: string }) => {
      const { signer, isNew } = generateKey(output);
      console.log(`${isNew ? "Made a key in" : "Kept the key that is already in"} ${output}\nSigner: ${signer}`);
      if (isNew) console.log("Keep the file secret, and back it up: users accept updates from this key only.");
    });

  const command = program
    .command("publish")
    .description("push a hook to an OCI registry")
    .argument("[hook]", "a .wasm file, a source or a hook's folder (default: this folder)")
    .argument("[reference]", "REGISTRY/NAME[:TAG]; without a tag, the manifest's version and latest")
    .option("--sign", "sign with the key from `barbless keygen`")
    .option("--key <file>", "sign with this key")
    .option("-o, --output <file>", "write the published file here, for npm or a web server")
    .action(async () => console.log(await publish(command.args, command.opts<PublishOptions>(), process.env)));

  program
    .command("add")
    .description("get or update hooks, and enter them in your config; with no source, list the ready-made ones")
    .argument(
      "[source...]",
      "REGISTRY/NAME[:TAG], npm:PACKAGE[@VERSION], an https URL, a path or a ready-made hook's name",
    )
    .option("-y, --yes", "agree to what it asks for")
    .option("--project", "write to the project's config")
    .option("--name <name>", "its name in the config (default: the manifest's)")
    .option("--sha256 <digest>", "refuse other bytes")
    .option("--signer <key>", "refuse another signer; also accepts a change of signer (`none`: unsigned)")
    .option("--replace", "let it replace a hook of the same name from elsewhere")
    .option("--event <name>", "run it on this event, not the manifest's; may be repeated", append)
    .option("--matcher <pattern>", "with this matcher, not the manifest's")
    .option("--grants <json>", "grants beside those that it asks for", (text) =>
      parseChecked(grantsSchema, text, "--grants"),
    )
    .option("--hook-config <json>", "the hook's own `config`", (text) => parseJson(text, "--hook-config"))
    .option("--json", "with no source, print the ready-made hooks' manifests")
    .action(async (sources: string[], flags: AddOptions & { yes?: boolean; json?: boolean }) => {
      if (sources.length === 0 && flags.json)
        return printJson(readyMadeNames().map((name) => declaredManifest(readyMadeSource(name))));
      if (sources.length === 0) return console.log(describeReadyMade());
      const agree = async (offers: string[]): Promise<boolean> => {
        console.log(offers.join("\n\n"));
        return flags.yes || confirm(offers.length > 1 ? "Add them?" : "Add it?");
      };
      await add(sources, flags, locate({}), agree, (line) => console.log(plainText(line)));
    });

  program
    .command("fetch")
    .description("download the project's pinned hooks")
    .option("--user", "those of your own config instead")
    .action(async (flags: { user?: boolean }) => {
      if (!(await fetchPinned(locate({}), flags.user ?? false, console.log))) process.exitCode = 1;
    });
}
