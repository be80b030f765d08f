import type { SetupRules } from "../setup-rules.js";

export const setup: SetupRules = {};
