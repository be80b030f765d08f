import { Argument, type Command, Option } from "commander";
import { PROFILES } from "../../agents/profiles.js";
import type { Source } from "../../config/hook.js";
import { AGENTS, type Agent } from "../../event/agent.js";
import { JAIL_OFFERS, type JailOffer } from "../../event/policy.js";
import { InputError } from "../../system/errors.js";
import { plainText } from "../../system/plain-text.js";
import { describeReview, reviewTrust, reviewTrustImport, revokeTrust, type TrustReview } from "../../trust/index.js";
import { counted } from "../../trust/parts/wording.js";
import { confirm } from "../confirm.js";
import { parseSources } from "../discovery-flags.js";
import { giveBack } from "./adopt/index.js";
import { declining } from "./declining.js";
import { runDoctor } from "./doctor/index.js";
import { execAgent, LAUNCHABLE } from "./exec.js";
import { install, uninstall } from "./install.js";

interface TrustFlags {
  yes?: boolean;
  jailed?: boolean;
  without?: JailOffer[];
  revoke?: boolean;
  import?: boolean;
  plugin?: string[];
}

export function register(program: Command): void {
  program
    .command("install")
    .description("make an agent call Barbless, and put a launcher of its name first on your PATH")
    .addArgument(new Argument("<agent>").choices(AGENTS))
    .option("--sources <list>", "also run the hooks written for these other agents", parseSources)
    .option("--no-launcher", "leave your PATH alone, so that the agent runs a project's programs by itself")
    .option("--dry-run", "show the change instead of making it")
    .action(async (agent: Agent, flags: { sources?: Source[]; launcher: boolean; dryRun?: boolean }) => {
      for (const line of await install(agent, { ...flags, env: process.env })) console.log(plainText(line));
    });

  program
    .command("uninstall")
    .description("take Barbless out of an agent's user settings, and remove its launcher")
    .addArgument(new Argument("[agent]", "by default, all").choices(AGENTS))
    .option("--dry-run", "show the change instead of making it")
    .action((agent: Agent | undefined, flags: { dryRun?: boolean }) => {
      for (const each of agent ? [agent] : AGENTS) {
        // Or they would stop with Barbless.
        for (const line of flags.dryRun ? [] : giveBack(each)) console.log(plainText(line));
        for (const line of uninstall(each, { ...flags, env: process.env })) console.log(plainText(line));
      }
    });

  program
    .command("doctor")
    .description("find out whether you are protected here and now; exit 1 if not")
    .addArgument(new Argument("[agent]", "by default, each that Barbless is installed in").choices(AGENTS))
    .option("--fix", "first point the entries, the launchers and the PATH at this Barbless and this Node")
    .option("--json", "print the report as JSON")
    .action(runDoctor);

  program
    .command("exec")
    .description("start an agent as its launcher does, so that nothing of the project's runs unapproved")
    .usage("-- <agent> [args...]")
    .argument("<agent>", `${LAUNCHABLE}, or the path of one`)
    .argument("[args...]", "the agent's own arguments")
    .passThroughOptions()
    .action(async (agent: string, args: string[]) => {
      await execAgent(agent, args);
    });

  const importable = Object.values(PROFILES).flatMap(({ protocol, setup }) =>
    setup.trustFile ? [protocol.title] : [],
  );
  program
    .command("trust")
    .description("show this project's hooks and all else that it would start, and approve them")
    .option("-y, --yes", "approve without asking")
    .option("--jailed", "let commands run only in the jail")
    .addOption(new Option("--without <offer...>", "decline what the jail's review offers").choices(JAIL_OFFERS))
    .addOption(new Option("--revoke", "forget this project's approvals").conflicts(["jailed", "import"]))
    .option("--import", `do this for the folders that you trust in ${importable.join(" or ")}`)
    .option("--plugin <folder...>", "include the hooks of plugins inside the project")
    .action(runTrust);
}

async function runTrust({
  yes,
  jailed,
  without,
  revoke,
  import: fromAgents,
  plugin: plugins,
}: TrustFlags): Promise<void> {
  if (revoke) {
    return console.log(
      (await revokeTrust()) ? "This project's hooks are untrusted again." : "Nothing was approved here.",
    );
  }
  const { reviews, notes } = fromAgents
    ? await reviewTrustImport({ jailed, parts: true })
    : { reviews: [await reviewTrust({ jailed, plugins, parts: true })], notes: [] };
  for (const text of [...reviews.map(describeReview), ...notes]) console.log(`${text}\n`);
  await approve(
    reviews.map((review) => declining(review, without)),
    yes,
    jailed ? ", with commands in the jail" : "",
  );
}

async function approve(reviews: readonly TrustReview[], yes: boolean | undefined, how: string): Promise<void> {
  const isReadable = ({ status }: { status: string }): boolean => status !== "unreadable";
  const [hooks, parts] = [reviews.flatMap((review) => review.hooks), reviews.flatMap((review) => review.parts)];
  const [hookCount, partCount] = [hooks.filter(isReadable).length, parts.filter(isReadable).length];
  const [count, total] = [hookCount + partCount, hooks.length + parts.length];
  const others = partCount > 0 ? ` ${how ? "but not" : "and"} ${counted(partCount, "other item")}` : "";
  const these = `${counted(hookCount, "hook")}${others}${how}`;
  if (total === 0) return console.log("There is nothing to approve.");
  if (count > 0) {
    if (!yes && !(await confirm(`Approve ${these}?`))) {
      throw new InputError("Nothing was approved. Answer y, or give --yes, to approve.");
    }
    for (const review of reviews) await review.approve();
    console.log(`Approved ${these}. A hook that changes is untrusted again.`);
  }
  if (count < total) {
    throw new InputError(`${total - count} of ${total} can't be approved, for the reasons above.`);
  }
}
