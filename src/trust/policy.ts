import type { Hook } from "../config/hook.js";
import { type Grants, NO_GRANTS } from "../event/grants.js";
import { JAIL } from "../event/limits.js";
import { type Policy, PRECEDENCE, type Standing } from "../event/policy.js";
import type { AdmittedHook } from "./admit.js";

type Row = Pick<Policy, "answers" | "jail" | "tiedToProject" | "rationed">;

const TRUST_TABLE: Record<Standing, Row> = {
  user: { answers: "any", tiedToProject: false, rationed: false },
  trusted: { answers: "any", tiedToProject: true, rationed: false },
  jailed: { answers: "granted", jail: JAIL, tiedToProject: true, rationed: false },
  untrusted: { answers: "objections", jail: JAIL, tiedToProject: true, rationed: true },
};

/** A wildcard names no secret, so those stay hidden. */
const UNTRUSTED_GRANTS: Readonly<Grants> = Object.freeze({ ...NO_GRANTS, read: ["**"], git: true });

/** The row of a hook that has no approval. */
export function standingOf({ origin }: Hook): Standing {
  return origin.owner === "user" ? "user" : "untrusted";
}

/** Gives a hook the policy of a row. `hook` has the handler that will run: Wasm, for a script that has moved. */
export function withPolicy(hook: Omit<AdmittedHook, "policy">, standing: Standing): AdmittedHook {
  const row = TRUST_TABLE[standing];
  const grants = grantsFor(hook, row);
  // A hook that waits, or is not trusted, must not keep the user's guards from a worker.
  const mayWait = grants.exec.length > 0 || grants.net.length > 0 || grants.git;
  const policy: Policy = {
    ...row,
    standing,
    grants,
    answers: row.answers === "any" && hook.handler.type === "wasm" ? "granted" : row.answers,
    lane: row.rationed ? "untrusted" : mayWait ? "waiting" : "quick",
    precedence: PRECEDENCE[standing],
  };
  return { ...hook, policy };
}

/** A hook that runs free needs no grants. */
function grantsFor({ handler }: Hook, { answers, jail }: Row): Grants {
  if (answers === "objections") return handler.type === "wasm" ? UNTRUSTED_GRANTS : NO_GRANTS;
  return handler.type === "wasm" || (handler.type === "command" && jail) ? handler.grants : NO_GRANTS;
}
