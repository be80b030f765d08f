import { type Command, InvalidArgumentError, Option } from "commander";
import { PROFILES } from "../../agents/profiles.js";
import { SIGNER } from "../../config/entries/restrictions.js";
import { locate } from "../../config/place.js";
import { JAIL_OFFERS, type JailOffer } from "../../event/policy.js";
import { InputError } from "../../system/errors.js";
import { restartWithWasmFlags } from "../../system/process-limits.js";
import { describeReview, reviewTrust, reviewTrustImport, revokeTrust, type TrustReview } from "../../trust/index.js";
import { counted } from "../../trust/parts/wording.js";
import { confirm } from "../confirm.js";
import { append } from "../discovery-flags.js";
import { printJson } from "../json-output.js";
import { configFileOf } from "../publishing/entries/config-file.js";
import { describeFetched, fetchPinned } from "../publishing/fetch.js";
import { declining } from "./declining.js";

interface TrustFlags {
  yes?: boolean;
  jailed?: boolean;
  without?: JailOffer[];
  hook?: string[];
  signer?: string;
  revoke?: boolean;
  import?: boolean;
  plugin?: string[];
  json?: boolean;
}

export function registerTrust(program: Command): void {
  const importable = Object.values(PROFILES).flatMap(({ protocol, setup }) =>
    setup.trustFile ? [protocol.title] : [],
  );
  program
    .command("trust")
    .description("show this project's hooks and all else that it would start, and approve them")
    .option("-y, --yes", "approve without asking")
    .option("--jailed", "let commands run only in the jail")
    .addOption(new Option("--without <offer...>", "decline what the jail's review offers").choices(JAIL_OFFERS))
    .option("--hook <name>", "only this hook; may be repeated", append)
    .option("--signer <key>", "only the hooks that this key has signed, and their updates too", parseSigner)
    .addOption(
      new Option("--revoke", "forget this project's approvals").conflicts(["jailed", "import", "hook", "signer"]),
    )
    .addOption(
      new Option("--import", `do this for the folders that you trust in ${importable.join(" or ")}`).conflicts([
        "hook",
        "signer",
      ]),
    )
    .option("--plugin <folder...>", "include the hooks of plugins inside the project")
    .option("--json", "print the review as JSON, and approve only with --yes")
    .action(runTrust);
}

async function runTrust(flags: TrustFlags): Promise<void> {
  const { yes = false, jailed, without, hook: hooks, signer, plugin: plugins, json } = flags;
  if (flags.revoke) {
    const revoked = await revokeTrust();
    if (json) return printJson({ revoked });
    return console.log(revoked ? "This project's hooks are untrusted again." : "Nothing was approved here.");
  }
  if (signer !== undefined) await fetchSignedBy(signer, hooks);
  const { reviews, notes } = flags.import
    ? await reviewTrustImport({ jailed, parts: true })
    : { reviews: [await reviewTrust({ jailed, plugins, hooks, signer, parts: true })], notes: [] };
  if (json) {
    const open = yes ? reviews.filter((review) => itemsOf(review).some(isReadable)) : [];
    for (const review of open) await review.approve({ without });
    if (yes && !reviews.flatMap(itemsOf).every(isReadable)) process.exitCode = 1;
    return printJson({ approved: open.length > 0, reviews, notes });
  }
  for (const text of [...reviews.map(describeReview), ...notes]) console.log(`${text}\n`);
  await approve(
    reviews.map((review) => declining(review, without)),
    flags,
  );
}

/** A signature can be checked only in the module itself. */
async function fetchSignedBy(signer: string, names: readonly string[] | undefined): Promise<void> {
  await restartWithWasmFlags();
  const place = locate({});
  const results = fetchPinned(
    configFileOf(place, "project"),
    place,
    (handler) => handler.signer === signer && (names?.includes(String(handler.name)) ?? true),
  );
  for await (const result of results) if (result.status !== "present") console.error(describeFetched(result));
}

async function approve(reviews: readonly TrustReview[], { yes, jailed, signer }: TrustFlags): Promise<void> {
  const how = jailed ? ", with commands in the jail" : "";
  const [hooks, parts] = [reviews.flatMap((review) => review.hooks), reviews.flatMap((review) => review.parts)];
  const [hookCount, partCount] = [hooks.filter(isReadable).length, parts.filter(isReadable).length];
  const [count, total] = [hookCount + partCount, hooks.length + parts.length];
  const others = partCount > 0 ? ` ${how ? "but not" : "and"} ${counted(partCount, "other item")}` : "";
  const these = `${counted(hookCount, "hook")}${others}${how}${signer ? ", and the updates that this key signs" : ""}`;
  if (total === 0) return console.log("There is nothing to approve.");
  if (count > 0) {
    if (!yes && !(await confirm(`Approve ${these}?`))) {
      throw new InputError("Nothing was approved. Answer y, or give --yes, to approve.");
    }
    for (const review of reviews) await review.approve();
    console.log(`Approved ${these}. A hook that changes ${signer ? "otherwise " : ""}is untrusted again.`);
  }
  if (count < total) {
    throw new InputError(`${total - count} of ${total} can't be approved, for the reasons above.`);
  }
}

function itemsOf({ hooks, parts }: TrustReview): { status: string }[] {
  return [...hooks, ...parts];
}

function isReadable({ status }: { status: string }): boolean {
  return status !== "unreadable";
}

function parseSigner(text: string): string {
  if (!SIGNER.test(text)) throw new InvalidArgumentError("Give the whole key, ed25519:…, as its publisher has it.");
  return text;
}
