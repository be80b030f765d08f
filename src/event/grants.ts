/** What a sandboxed hook may do beyond judging its event. */
export interface Grants {
  /** Globs in the workspace. */
  read: string[];
  write: string[];
  /** Names of variables. */
  env: string[];
  /** Hosts. */
  net: string[];
  /** A program and patterns for its arguments, such as `prettier --write *`. */
  exec: string[];
  git: boolean;
  transcript: boolean;
  allow: boolean;
  rewrite: boolean;
}

export const NO_GRANTS: Readonly<Grants> = Object.freeze({
  read: [],
  write: [],
  env: [],
  net: [],
  exec: [],
  git: false,
  transcript: false,
  allow: false,
  rewrite: false,
});

/** The sentence for a refusal: what the hook tried, and the grant that would allow it. */
export function refusal(attempt: string, grant: Partial<Grants>): string {
  return `It may not ${attempt}. The grant ${JSON.stringify(grant)} would allow that.`;
}

/** For a kind of grant that is a list, `true` stands for any item. */
export type AllowedGrants = { [Kind in keyof Grants]?: Grants[Kind] | boolean };

/** Each grant that `allowed` lacks, as `git` or `net:example.com`. Patterns are compared as text. */
export function grantsBeyond(asked: Partial<Grants>, allowed: AllowedGrants): string[] {
  return Object.entries(asked).flatMap(([kind, value]) => {
    const limit = allowed[kind as keyof Grants];
    if (!value || limit === true) return [];
    if (value === true) return [kind];
    return value.filter((item) => !(limit || []).includes(item)).map((item) => `${kind}:${item}`);
  });
}
