export type RunningRules = Record<string, never>;
