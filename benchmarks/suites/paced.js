// An embedded engine at an agent's pace.
import { fork } from "node:child_process";
import { once } from "node:events";
import { built, nodeScript, repoFile } from "../contenders.js";
import { editEvent } from "../events.js";
import { afterPause, pace, reportFigure, reportRatio } from "../measure.js";
import { duration } from "../report.js";

const WORK = "Per-edit hook in a new engine, at an agent's pace";
const PISCINA = "a piscina round trip that does nothing";

built();
const agents = {};
const contenders = { node: afterPause(nodeScript(editEvent())) };
for (const work of ["edits", "piscina", "session", "unrehearsed"]) {
  const agent = { child: fork(repoFile("benchmarks/guests/paced-agent.js"), [work]) };
  agent.child.on("exit", (code) => code === 0 || process.exit(1));
  await once(agent.child, "message");
  agents[work] = agent;
  contenders[work] = async () => {
    agent.child.send("call");
    [agent.last] = await once(agent.child, "message");
    return agent.last.ms;
  };
}

const { edits, piscina, session, unrehearsed, node } = await pace(contenders);
for (const { child } of Object.values(agents)) child.disconnect();
reportRatio(WORK, edits, "a spawned Node script", node, { charted: true });
reportRatio(WORK, edits, PISCINA, piscina);
reportRatio("The same hook on a session's mixed events", session, PISCINA, piscina);
reportRatio("The per-edit hook with `rehearse: false`", unrehearsed, PISCINA, piscina);
const costOf = ({ last }) => `${duration(last.cpuMs)} of CPU and ${Math.round(last.resident / 1e6)} MB`;
reportFigure("A whole paced run, with and without rehearsal", `${costOf(agents.edits)}; ${costOf(agents.unrehearsed)}`);
