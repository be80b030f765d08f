import { join } from "node:path";
import { AGENTS } from "../../event/agent.js";
import { commonEventsOf } from "../events.js";
import type { ConfigFile } from "./config-file.js";

/** No variable, flag or setting moves it. */
export const ORGANISATION_FOLDER: string = "/etc/barbless";
export const ORGANISATION_FILE: string = join(ORGANISATION_FOLDER, "hooks.json");

/** Nobody can tell which events an unreadable policy guards, and its users can't mend it. So each event tells of it. */
export function asOrganisations(file: ConfigFile): ConfigFile {
  const fault = file.fault && { ...file.fault, events: AGENTS.flatMap(commonEventsOf) };
  return { ...file, owner: "organisation", fault };
}
