// A process group of its own would outlive this process, with nobody left to enforce its timeout. No handler runs on
// SIGKILL, so a shell waits beside this process, and ends those groups when its input ends.

import { spawn } from "node:child_process";
import type { Socket } from "node:net";
import { attempt } from "./errors.js";

/** It keeps the set of groups as variables' names, where adding and removing one costs the same however many there are. */
const SCRIPT = `
while read -r verb group; do "$verb" "group_$group"; done
for signal in TERM KILL; do
  for word in $(export -p); do
    case $word in group_*) kill -s $signal -- "-\${word#group_}" && found=1 ;; esac
  done
  [ "$found" ] || exit
  sleep 0.1
done`;

const groups = new Set<number>();
let watchdog: Socket | undefined;

/** Call it before a group starts, so that no time passes between that and `watch`. */
export function startWatchdog(): void {
  if (watchdog) return;
  const shell = spawn("/bin/sh", ["-c", SCRIPT, "barbless-watchdog"], {
    cwd: "/",
    env: { PATH: "/usr/bin:/bin" },
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  const forget = (): void => {
    watchdog = undefined;
  };
  shell.on("error", forget).on("exit", forget).unref();
  watchdog = (shell.stdin as Socket | undefined)?.on("error", () => {}).unref();
  for (const group of groups) watch(group);
}

export function watch(group: number): void {
  groups.add(group);
  watchdog?.write(`export ${group}\n`);
}

/** Whether the group was watched until now. */
export function unwatch(group: number): boolean {
  watchdog?.write(`unset ${group}\n`);
  return groups.delete(group);
}

/** The group may be gone already. */
export function signalGroup(group: number, signal: NodeJS.Signals): void {
  attempt(() => process.kill(-group, signal));
}
