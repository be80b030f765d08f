import type { Profile } from "../profile.js";
import { config } from "./config.js";
import { files } from "./files.js";
import { protocol } from "./protocol.js";
import { running } from "./running.js";
import { setup } from "./setup.js";

export const copilot: Profile = { protocol, config, running, setup, files };
