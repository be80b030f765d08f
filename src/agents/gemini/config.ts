import type { ConfigRules } from "../config-rules.js";

export const config: ConfigRules = {};
