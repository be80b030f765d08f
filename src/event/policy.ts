import type { Grants } from "./grants.js";

/** A row of the trust table. */
export type Standing = "user" | "trusted" | "jailed" | "untrusted";

/** The higher, the more a hook is trusted to run in the place of its copies. */
export const PRECEDENCE = { untrusted: 0, jailed: 1, trusted: 2, user: 3 } as const satisfies Record<Standing, number>;

/** What one jailed process may use. */
export interface Jail {
  memoryBytes: number;
  fileBytes: number;
  processes: number;
  tmpBytes: number;
  /** Of all the processes of one run, and of all the files that they write. */
  allMemoryBytes: number;
  allFileBytes: number;
}

/** What the review of a jailed command offers it, beyond the jail's usual powers. */
export const JAIL_OFFERS = ["write", "packages", "transcript"] as const;
export type JailOffer = (typeof JAIL_OFFERS)[number];

/** What a hook may do, and how it is held. `src/trust/policy.ts` decides it, and all other code only follows it. */
export interface Policy {
  /** For showing. To choose what to do, read one of the other fields, or add one. */
  standing: Standing;
  /** What it is granted, as against what its handler asks for. */
  grants: Grants;
  /** What counts of its verdict: all of it, what `grants` allow, or only a capped and labelled objection. */
  answers: "any" | "granted" | "objections";
  /** Where its command runs, and each program that it starts. Absent: free. */
  jail?: Jail;
  /** The offers that the user accepted with its approval. Absent if it has none. */
  accepted?: readonly string[];
  /**
   * It was approved, if at all, as a part of the project. So its code must lie there, its command runs in the root
   * exactly as it was read, and the project's tools come before the user's.
   */
  tiedToProject: boolean;
  /** Its time, its code and its patterns come out of allowances that it shares with the project's other such hooks. */
  rationed: boolean;
  /** The workers that run it, if it is Wasm. */
  lane: "quick" | "waiting" | "untrusted";
  precedence: number;
}
