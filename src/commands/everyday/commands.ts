import { type Command, InvalidArgumentError, Option } from "commander";
import { choicesFolder, readChoices } from "../../config/choices/choices.js";
import { describeProblem } from "../../config/hook.js";
import { locate, type Place } from "../../config/place.js";
import { runsOf } from "../../engine/log/reader.js";
import { Exceptions } from "../../engine/objections/exceptions.js";
import { AGENTS, type Agent } from "../../event/agent.js";
import { InputError } from "../../system/errors.js";
import { plainLine, plainText } from "../../system/plain-text.js";
import { type DiscoveryFlags, discoveryOptions, withDiscoveryFlags } from "../discovery-flags.js";
import { takeInventory } from "../inspection/inventory.js";
import { localTime, shortId } from "../inspection/log-report.js";
import { printJson } from "../json-output.js";
import { requireUser } from "../only-the-user.js";
import { parseJson } from "../parse-json.js";
import { type AllowFlags, allowOnce, EXCEPTION_MINUTES } from "./allow-once.js";
import { describeBlocked, lastBlocked, stopped } from "./blocked-call.js";
import { configure, disableRule, setEnabled } from "./choose.js";
import { findHook, type NamedHook } from "./named-hook.js";
import { removeHook } from "./remove.js";
import { eventsFor, KINDS, type Kind } from "./subject.js";
import { formatTrial, type Trial, tryEvent } from "./trial.js";

interface ExplainFlags extends DiscoveryFlags {
  as?: Kind;
  agent?: Agent;
  runAll?: boolean;
  json?: boolean;
}

interface ChoiceFlags extends DiscoveryFlags {
  project?: boolean;
  of?: string;
  rule?: string;
  reset?: boolean;
}

export function register(program: Command): void {
  withDiscoveryFlags(program.command("explain"))
    .description("show what each hook says of a command, a path or an event; or why the last call was blocked")
    .argument("[subject]", "a command line in quotes, a path, a URL, or an event's JSON or its file; - reads stdin")
    .addOption(new Option("--as <kind>", "what the subject is, where it doesn't show it").choices(KINDS))
    .addOption(new Option("--agent <name>", "the agent that would make the call").choices(AGENTS))
    .option("--run-all", "also run the hooks that could change something, such as commands")
    .option("--json", "print JSON")
    .action(runExplain);

  program
    .command("allow-once")
    .description(`let the last blocked call pass once, within ${EXCEPTION_MINUTES} minutes`)
    .argument("[id]", "an earlier call, by its ID in `barbless log --denied`", parseId)
    .option("-y, --yes", "agree without the question")
    .option("--always", "let this exact call pass from now on")
    .addOption(new Option("--revoke", "end that exception, or all of this project's").conflicts("always"))
    .action(async (id: string | undefined, flags: AllowFlags) => {
      requireUser("allow-once");
      console.log(plainText(await allowOnce(id, flags, locate({}))));
    });

  const onHook = (
    name: string,
    act: (hook: NamedHook, flags: ChoiceFlags, place: Place, args: string[]) => Promise<string[]>,
  ): Command => {
    const command = program.command(name);
    return withDiscoveryFlags(command)
      .argument("<hook>", "its name, as a deny or `barbless list` gives it")
      .option("--project", "only in this project")
      .addOption(new Option("--of <owner>", "whose hook, if two have that name").choices(["user", "project"]))
      .action(async (hook: string) => {
        requireUser(name);
        const flags = command.opts<ChoiceFlags>();
        const inventory = await takeInventory(discoveryOptions(flags));
        const lines = await act(findHook(inventory, hook, flags.of), flags, inventory.place, command.args.slice(1));
        console.log(plainText(lines.join("\n")));
      });
  };

  onHook("disable", (hook, { rule, project }, place) =>
    rule === undefined ? setEnabled(hook, false, project, place) : disableRule(hook, rule, project, place),
  )
    .description("turn a hook off, or one of its rules")
    .option("--rule <id>", "only this rule; `configure --reset` undoes that");
  onHook("enable", (hook, { project }, place) => setEnabled(hook, true, project, place)).description(
    "turn a hook on again",
  );
  onHook("configure", (hook, { project, reset = false }, place, [text]) => {
    if (reset === (text !== undefined)) throw new InputError("Give either the settings as JSON, or --reset.");
    return configure(hook, text === undefined ? undefined : parseJson(text, "The settings"), project, place);
  })
    .description("change the settings of one of your hooks")
    .argument("[settings]", "JSON, laid over the hook's `config`")
    .option("--reset", "forget the settings that were chosen so");
  onHook("remove", (hook, { project }, place) => removeHook(hook, project, place)).description(
    "take a hook out of its config",
  );

  program
    .command("choices")
    .description("show the hooks that you have turned off or changed, and your exceptions")
    .option("--all", "every project's, not only this one's")
    .option("--json", "print JSON")
    .action(runChoices);
}

async function runExplain(subject: string | undefined, flags: ExplainFlags): Promise<void> {
  if (subject === undefined) {
    const blocked = await lastBlocked(locate({}), undefined);
    if (flags.json) return printJson(runsOf(blocked).filter(stopped));
    const ways = `${blocked.call ? "`barbless allow-once` lets it pass. " : ""}\`barbless disable NAME --project\` turns a hook off here.`;
    return console.log(`${describeBlocked(blocked)}${blocked.runs.some(({ key }) => key) ? `\n\n${ways}` : ""}`);
  }
  const inventory = await takeInventory(discoveryOptions(flags));
  const trials: (Trial & { subject: string })[] = [];
  for (const each of await eventsFor(subject, flags, inventory.place.folders.home)) {
    trials.push({ subject: each.subject, ...(await tryEvent(each.payload, inventory, flags)) });
  }
  if (flags.json) printJson(trials);
  else console.log(trials.map((trial) => formatTrial(trial.subject, trial)).join("\n\n"));
  for (const problem of inventory.problems) console.error(`\nWarning: ${plainLine(describeProblem(problem))}`);
}

function runChoices({ all, json }: { all?: boolean; json?: boolean }): void {
  const place = locate({});
  const folder = choicesFolder(place);
  const choices = readChoices(folder).filter(({ project }) => all || !project || project === place.project);
  const exceptions = new Exceptions(folder)
    .all()
    .filter(({ project }) => all || project === place.project)
    .map(({ call, project, excerpt, expires }) => ({
      id: shortId(call),
      project,
      excerpt,
      expires: expires && new Date(expires).toISOString(),
    }));
  if (json) {
    printJson({ choices, exceptions });
    return;
  }
  const lines = [
    ...choices.map(({ hook, project, enabled, settings }) => {
      const parts = [
        enabled === undefined ? [] : enabled ? "on" : "off",
        settings === undefined ? [] : JSON.stringify(settings),
      ];
      return `${hook}, ${project ? `in ${project}` : "everywhere"}: ${parts.flat().join(", ")}`;
    }),
    ...exceptions.map(
      ({ id, project, excerpt, expires }) =>
        `Exception ${id}, ${project ? `in ${project}` : "outside projects"}, ${expires ? `once until ${localTime(expires)}` : "always"}: ${excerpt}`,
    ),
  ];
  console.log(
    lines.map((line) => plainLine(line)).join("\n") || "Each hook runs as its config has it, with no exceptions.",
  );
}

function parseId(text: string): string {
  if (!/^[\da-f]{6,64}$/.test(text)) throw new InvalidArgumentError("Give an ID as `barbless log --denied` shows it.");
  return text;
}
