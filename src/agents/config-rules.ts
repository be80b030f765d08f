export type ConfigRules = Record<string, never>;
