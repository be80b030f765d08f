export type SetupRules = Record<string, never>;
