// Which processes have a file open, as /proc tells it. Those that end meanwhile, or are hidden, have nothing open.
import { readdirSync, readlinkSync } from "node:fs";
import { attempt } from "./errors.js";

export function processIds(): number[] {
  return readdirSync("/proc").flatMap((name) => (/^\d+$/.test(name) ? Number(name) : []));
}

/** Whether a process has the real path `path` open. `counts` is asked about each such descriptor, by its link in /proc. */
export function hasOpen(pid: number, path: string, counts: (link: string) => boolean = () => true): boolean {
  const links = attempt(() => readdirSync(`/proc/${pid}/fd`))?.map((fd) => `/proc/${pid}/fd/${fd}`) ?? [];
  return links.some((link) => attempt(() => readlinkSync(link) === path && counts(link)));
}
