// Runs one async hook to its end. See background.ts.
import { json } from "node:stream/consumers";
import { receive } from "../../agents/index.js";
import { plainText } from "../../system/plain-text.js";
import type { BackgroundOrder } from "./background.js";
import { Clock, execute } from "./execute.js";
import { keepLateOutput } from "./late-output.js";

const { job, events, hookName, sessionId, folders } = (await json(process.stdin)) as BackgroundOrder;
const clock = new Clock();
for (const event of events) {
  const received = receive(event, { agent: job.dialect, cwd: job.launch.cwd });
  const { status, verdict, detail, warnings = [] } = await execute(job, received, clock);
  // It is too late to block anything, but the model can still act on the reason.
  const objection = verdict?.decision === "deny" && verdict.reason ? [verdict.reason] : [];
  const trouble = [...(detail ? [detail] : []), ...warnings];
  const context = [...objection, ...(verdict?.context ?? [])];
  const messages = [
    ...(verdict?.messages ?? []),
    ...trouble.map((text) => plainText(`Barbless: the async hook ${hookName}: ${text}`)),
  ];
  // If this fails there is nobody to tell, since the event was answered long ago.
  keepLateOutput(folders, sessionId, { context, messages });
  if (status === "timeout") break;
}
