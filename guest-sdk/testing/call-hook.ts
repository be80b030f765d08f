// A build swaps "../host.js" for the real host, which takes no stand-in. This spelling is always the one for Node.
import { standInForHost } from "../../guest-sdk/host.js";
import type { Hook } from "../define-hook.js";
import type { JsonObject, Session } from "../events.js";
import { HostError } from "../host-error.js";
import type { Completion, FileStatus, Host, Invocation } from "../host-types.js";
import type { Verdict } from "../verdicts.js";
import type { TestEvent } from "./test-events.js";
import { filesHost, WORKSPACE } from "./workspace.js";

/** What a hook finds around it. `files`, `git`, `exec` and `transcript` are refused unless they are given. */
export interface HookSetting<Config = JsonObject> {
  config?: Config;
  session?: Partial<Session>;
  payload?: JsonObject;
  env?: Record<string, string>;
  /** Texts by their paths from the workspace's root. The hook's writes land in this object. */
  files?: Record<string, string>;
  /** The hook's writes land in this object too: pass it again for state that lasts. */
  state?: Record<string, unknown>;
  git?: { branch?: string; status?: FileStatus[]; staged?: string[] };
  exec?: (invocation: Invocation) => Partial<Completion>;
  transcript?: string;
}

type Answered = Verdict & Required<Pick<Verdict, "decision">>;

let lastCall: Promise<unknown> | undefined;

/**
 * Calls a hook under plain Node, for a unit test. No sandbox, limit or grant applies: `barbless test` checks those.
 *
 *     const verdict = await callHook(hook, testEvents.shell("rm -rf build"));
 */
export function callHook<Config>(
  hook: Hook<Config>,
  event: TestEvent,
  setting: HookSetting<Config> = {},
): Promise<Answered> {
  // There is one host at a time, so calls take turns.
  const call = (): Promise<Answered> => callNow(hook, event, setting);
  const answer = (lastCall ?? Promise.resolve()).then(call, call);
  lastCall = answer;
  return answer;
}

async function callNow<Config>(hook: Hook<Config>, event: TestEvent, setting: HookSetting<Config>): Promise<Answered> {
  const { config = {}, payload = {} } = setting;
  const session = { agent: "claude", id: "test", cwd: WORKSPACE, workspace: WORKSPACE, ...setting.session };
  const handler = hook[event.kind] as ((event: object) => Promise<Verdict | undefined>) | undefined;
  const previous = standInForHost(hostOf(setting));
  try {
    const verdict = await handler?.call(hook, { ...event, session, config, payload });
    return { ...verdict, decision: verdict?.decision ?? "pass" };
  } finally {
    standInForHost(previous);
  }
}

function hostOf({ env = {}, files, state = {}, git, exec, transcript }: HookSetting<unknown>): Partial<Host> {
  const stateGet: Host["stateGet"] = (key) => (Object.hasOwn(state, key) ? JSON.stringify(state[key]) : undefined);
  const stateSet: Host["stateSet"] = (key, value) => {
    if (value === undefined) delete state[key];
    else state[key] = JSON.parse(value);
  };
  const given = <T>(value: T | undefined, name: string): T => {
    if (value === undefined) throw new HostError("refused", `The hook needs \`${name}\`. Give it to callHook.`);
    return value;
  };
  return {
    stateGet,
    stateSet,
    stateSwap(key, expected, value) {
      const holds = stateGet(key) === expected;
      if (holds) stateSet(key, value);
      return holds;
    },
    stateKeys: () => Object.keys(state),
    variable: (name) => (Object.hasOwn(env, name) ? env[name] : undefined),
    gitRoot: () => given(git, "git") && WORKSPACE,
    gitBranch: () => given(git, "git").branch,
    gitBranchIn: () => given(git, "git").branch,
    gitStatus: () => given(git, "git").status ?? [],
    gitStaged: () => given(git, "git").staged ?? [],
    exec: (invocation) => ({ exitCode: 0, stdout: "", stderr: "", ...given(exec, "exec")(invocation) }),
    transcriptTail(maxLength) {
      const text = given(transcript, "transcript");
      return text.length <= maxLength ? text : text.slice(-maxLength - 1).replace(/^.*\n?/, "");
    },
    ...(files && filesHost(files)),
  };
}
