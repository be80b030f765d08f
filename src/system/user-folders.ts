import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";

export type Environment = Readonly<Record<string, string | undefined>>;

/** Where Barbless keeps one user's files. */
export interface UserFolders {
  home: string;
  /** What the user writes: hooks.json. */
  config: string;
  /** What can be rebuilt: compiled hooks. */
  cache: string;
  /** What must last: the trust store, added hooks, hooks' private state. */
  data: string;
  /** Logs, and what is remembered of running sessions. */
  state: string;
}

export function userFolders(env: Environment = process.env): UserFolders {
  const home = homeOf(env);
  const under = (variable: string, fallback: string): string =>
    join(absolute(env[variable]) ?? join(home, fallback), "barbless");
  return {
    home,
    config: under("XDG_CONFIG_HOME", ".config"),
    cache: under("XDG_CACHE_HOME", ".cache"),
    data: under("XDG_DATA_HOME", ".local/share"),
    state: under("XDG_STATE_HOME", ".local/state"),
  };
}

export function homeOf(env: Environment): string {
  return absolute(env.HOME) ?? homedir();
}

/** A relative value would point into whichever project is open, so it counts as unset. */
function absolute(path: string | undefined): string | undefined {
  return path && isAbsolute(path) ? path : undefined;
}
