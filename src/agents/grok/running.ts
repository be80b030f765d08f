import type { RunningRules } from "../running-rules.js";

export const running: RunningRules = {};
