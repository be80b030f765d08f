import { type Command, Option } from "commander";
import { ORGANISATION_FILE } from "../../config/files/organisation.js";
import type { Origin } from "../../config/hook.js";
import { locate } from "../../config/place.js";
import { plainText } from "../../system/plain-text.js";
import { readyMadeNames, readyMadeSource } from "../../system/ready-made.js";
import { userFolders } from "../../system/user-folders.js";
import { confirm } from "../confirm.js";
import { append } from "../discovery-flags.js";
import { printJson } from "../json-output.js";
import { parseChecked, parseJson } from "../parse-json.js";
import { type AddOptions, add } from "./add.js";
import { describeInspection, describeReadyMade } from "./describe.js";
import { configFileOf } from "./entries/config-file.js";
import { describeFetched, type Fetched, fetchAndBuild, fetchPinned, fromApprovedPublisher } from "./fetch.js";
import { inspect } from "./inspect.js";
import { defaultKeyFile, generateKey } from "./keys.js";
import { declaredManifest, grantsSchema } from "./manifest.js";
import { describePublished, type PublishOptions, publish } from "./publish.js";
import { obtain } from "./sources/obtain.js";
import { parseSource } from "./sources/source.js";
import { describeUpdate, update } from "./update.js";

export function register(program: Command): void {
  program
    .command("inspect")
    .description("show a hook's manifest, digest, signer and imports, without running it")
    .argument("<source>", "a .wasm file, or anything else that `add` takes")
    .option("--json", "print JSON")
    .action(async (source: string, flags: { json?: boolean }) => {
      const { binary, from } = await obtain(parseSource(source), process.env);
      const inspection = inspect(binary, from);
      if (flags.json) printJson(inspection);
      else console.log(describeInspection(inspection));
    });

  program
    .command("keygen")
    .description("make an Ed25519 key for `publish --sign`, or show the one that is there")
    .option("-o, --output <file>", "the key's file (default: in Barbless's data folder)")
    .option("--json", "print JSON")
    .action(({ output = defaultKeyFile(userFolders()), json }: { output?: string; json?: boolean }) => {
      const { signer, isNew } = generateKey(output);
      if (json) return printJson({ file: output, signer, isNew });
      console.log(`${isNew ? "Made a key in" : "Kept the key that is already in"} ${output}\nSigner: ${signer}`);
      if (isNew) console.log("Keep the file secret, and back it up: users accept updates from this key only.");
    });

  const command = program
    .command("publish")
    .description("run a hook's cases, and push it to an OCI registry")
    .argument("[hook]", "a .wasm file, a source or a hook's folder (default: this folder)")
    .argument("[reference]", "REGISTRY/NAME[:TAG]; without a tag, the manifest's version and latest")
    .option("--sign", "sign with the key from `barbless keygen`")
    .option("--key <file>", "sign with this key")
    .option("-o, --output <file>", "write the published file here, for npm or a web server")
    .option("--json", "print JSON")
    .action(async () => {
      const flags = command.opts<PublishOptions & { json?: boolean }>();
      const published = await publish(command.args, flags, process.env);
      if (flags.json) printJson(published);
      else console.log(describePublished(published));
    });

  program
    .command("add")
    .description("get or update hooks, and enter them in your config; with no source, list the ready-made ones")
    .argument(
      "[source...]",
      "REGISTRY/NAME[:TAG], npm:PACKAGE[@VERSION], an https URL, a path or a ready-made hook's name",
    )
    .option("-y, --yes", "agree to what it asks for")
    .option("--project", "write to the project's config")
    .addOption(organisationFlag())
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
    .action(
      async (sources: string[], flags: Omit<AddOptions, "owner"> & OwnerFlags & { yes?: boolean; json?: boolean }) => {
        if (sources.length === 0 && flags.json)
          return printJson(readyMadeNames().map((name) => declaredManifest(readyMadeSource(name))));
        if (sources.length === 0) return console.log(describeReadyMade());
        const agree = async (offers: string[]): Promise<boolean> => {
          console.log(offers.join("\n\n"));
          return flags.yes || confirm(offers.length > 1 ? "Add them?" : "Add it?");
        };
        await add(sources, { ...flags, owner: ownerIn(flags) }, locate({}), agree, (line) =>
          console.log(plainText(line)),
        );
      },
    );

  program
    .command("update")
    .description("bring added hooks up to date from their sources, and clear out old modules")
    .argument("[name...]", "by default, all")
    .option("-y, --yes", "also agree to an update that is unsigned, or asks for more grants")
    .option("--project", "those of the project's config")
    .addOption(organisationFlag())
    .option("--json", "print JSON, and ask nothing")
    .action(async (names: string[], flags: OwnerFlags & { yes?: boolean; json?: boolean }) => {
      const agree = async (offer: string): Promise<boolean> => {
        if (!flags.json) console.log(offer);
        return flags.yes || (!flags.json && confirm("Update it?"));
      };
      const owner = ownerIn(flags);
      const report = await update(names, owner, locate({}), agree);
      if (flags.json) printJson(report);
      else console.log(describeUpdate(report, owner).join("\n"));
      if (report.hooks.some(({ status }) => status === "failed" || status === "waiting")) process.exitCode = 1;
    });

  program
    .command("fetch")
    .description("download the project's pinned hooks, and build all that run here, so that no event has to wait")
    .option("--user", "download those of your own config instead")
    .addOption(organisationFlag().conflicts("user"))
    .addOption(
      new Option("--approved", "only download those whose bytes or signer you have approved").conflicts([
        "user",
        "organisation",
      ]),
    )
    .option("--json", "print JSON")
    .action(runFetch);
}

interface OwnerFlags {
  project?: boolean;
  organisation?: boolean;
}

function organisationFlag(): Option {
  return new Option("--organisation", `work on ${ORGANISATION_FILE}`).conflicts("project");
}

function ownerIn({ project, organisation }: OwnerFlags): Origin["owner"] {
  return organisation ? "organisation" : project ? "project" : "user";
}

async function runFetch(flags: OwnerFlags & { user?: boolean; approved?: boolean; json?: boolean }): Promise<void> {
  const place = locate({});
  const results = flags.approved
    ? fetchPinned(configFileOf(place, "project"), place, fromApprovedPublisher(place))
    : fetchAndBuild(place, ownerIn({ ...flags, project: !flags.user }));
  const hooks: Fetched[] = [];
  for await (const result of results) {
    hooks.push(result);
    if (!flags.json) console.log(describeFetched(result));
  }
  if (flags.json) printJson({ hooks });
  else if (hooks.length === 0) console.log("There is nothing to fetch or to build.");
  if (hooks.some(({ status }) => status === "failed")) process.exitCode = 1;
}
