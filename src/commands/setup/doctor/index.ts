import { titleOf } from "../../../agents/profiles.js";
import { installedSources, installedText } from "../../../agents/setup/index.js";
import { locate, type Place } from "../../../config/place.js";
import { AGENTS, type Agent } from "../../../event/agent.js";
import { diagnoseJail } from "../../../sandbox/jail/bubblewrap.js";
import { InputError } from "../../../system/errors.js";
import { plainLine, plainText } from "../../../system/plain-text.js";
import { summaryOf } from "../../../trust/parts/wording.js";
import { type Inventory, takeInventory } from "../../inspection/inventory.js";
import { needsJail } from "../../inspection/who-runs.js";
import { printJson } from "../../json-output.js";
import { installEntries } from "../install.js";
import { installLauncher } from "../install-launcher.js";
import { type AgentState, stateOf } from "./agent-state.js";
import { examineConfigs } from "./configs.js";
import { type Finding, fault, isFault, ok, warning } from "./finding.js";
import { examineLauncher } from "./launcher.js";
import { probeEntries } from "./probe.js";

/** What `barbless doctor --json` prints. */
interface Report {
  protected: boolean;
  /** Those that the verdict is about. */
  agents: Agent[];
  findings: Finding[];
  /** What `--fix` did. */
  fixed: string[];
}

export async function runDoctor(named: Agent | undefined, flags: { fix?: boolean; json?: boolean }): Promise<void> {
  const place = locate({ cwd: "." });
  const agents = named ? [named] : AGENTS;
  const fixed: string[] = [];
  for (const agent of flags.fix ? agents : []) fixed.push(...(await fix(await stateOf(agent, place), place)));

  const inventory = await takeInventory({ cwd: "." });
  const states = await Promise.all(agents.map((agent) => stateOf(agent, place)));
  const examined = states.filter(({ isSetUp }) => isSetUp || named);
  const findings: Finding[] = [];
  for (const state of states) {
    const some = examined.includes(state) ? await examineAgent(state, inventory) : leftOut(state);
    findings.push(...some.map((finding) => ({ ...finding, agent: state.agent })));
  }
  if (examined.length === 0) {
    const cure = `Run \`barbless install AGENT\`, for ${AGENTS.join(", ")}.`;
    findings.push(fault("entries", "Barbless is installed in no agent.", cure));
  }
  findings.push(...examineConfigs(inventory), await examineJail(inventory));

  const report = { protected: !findings.some(isFault), agents: examined.map(({ agent }) => agent), findings, fixed };
  if (flags.json) printJson(report);
  else console.log(plainText(formatReport(report)));
  if (!report.protected) process.exitCode = 1;
}

/** It installs nothing that the user left out, and changes no switch and no approval. */
async function fix(state: AgentState, place: Place): Promise<string[]> {
  const { agent, entries, launcher } = state;
  const { env } = place;
  const said: string[] = [];
  try {
    if (entries.placed.length > 0 && entries.finding.level !== "ok") {
      said.push(...(await installEntries(agent, { env, sources: installedSources(installedText(agent, env)) })));
    }
    if (launcher.exists && !(launcher.isCurrent && launcher.isFirst)) said.push(...installLauncher(agent, env));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    said.push(error.message);
  }
  return said;
}

async function examineAgent(state: AgentState, inventory: Inventory): Promise<Finding[]> {
  const { entries, switches } = state;
  return [
    entries.finding,
    ...switches.map(({ problem, cure }) => fault("switches", problem, cure)),
    ...(entries.areGone ? [] : await probeEntries(state, inventory)),
    ...examineLauncher(state, inventory.place),
    ...describeProject(state),
  ];
}

function leftOut({ agent, launcher: { first } }: AgentState): Finding[] {
  const message = `${first} is on your PATH, but Barbless is not installed in it.`;
  return first ? [warning("entries", message, `If you use it, run \`barbless install ${agent}\`.`)] : [];
}

function describeProject({ project }: AgentState): Finding[] {
  const isOpen = ({ status }: { status: string }): boolean => status !== "trusted" && status !== "jailed";
  const hooks = project?.hooks.filter(isOpen).map(({ hook }) => hook) ?? [];
  const summary = summaryOf(hooks, project?.others.filter(isOpen) ?? []).join("; ");
  return summary ? [ok("project", `Not approved, so held back or confined to Wasm: ${summary}.`)] : [];
}

/** With no jail, a hook is skipped and never set free, so it matters only to hooks that the user chose to run there. */
async function examineJail({ place, admitted }: Inventory): Promise<Finding> {
  const { fault: broken, hasOverlays } = await diagnoseJail(
    place.env,
    place.project ?? place.folders.state,
    place.folders,
  );
  if (!broken)
    return ok(
      "jail",
      `The jail works${hasOverlays ? "" : ", without overlays: most of a project is read-only in it"}.`,
    );
  return admitted.some(needsJail)
    ? fault("jail", `This project's jailed hooks are skipped. ${broken.problem}`, broken.cure)
    : warning("jail", `${broken.problem} No hook here needs it.`, broken.cure);
}

function formatReport({ protected: isProtected, agents, findings, fixed }: Report): string {
  const lines = findings.flatMap(({ agent, level, message, cure }, index) => [
    ...(index > 0 && findings[index - 1]?.agent === agent ? [] : ["", agent ? titleOf(agent) : "Barbless"]),
    `  ${level.padEnd(7)}  ${plainLine(message)}`,
    ...(cure ? [`           ${plainLine(cure)}`] : []),
  ]);
  const verdict = isProtected
    ? `You are protected here, under ${agents.map(titleOf).join(", ")}.`
    : "You are not protected here. Each fault above has its cure.";
  return [...fixed, ...lines.slice(fixed.length > 0 ? 0 : 1), "", verdict].join("\n");
}
