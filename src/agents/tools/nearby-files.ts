import { readdirSync } from "node:fs";
import { attempt } from "../../system/errors.js";
import { isInPackages } from "../../system/workspace-walk.js";

interface Nearby {
  paths: string[];
  /** Whether each folder was listed, but for git's and those of installed packages. */
  isWhole: boolean;
}

interface Search {
  maxFolders: number;
  /** Whether git's folder and installed packages get the turns that are left. */
  withPackages?: boolean;
  isWanted(path: string): boolean;
}

/** The wanted files in the first folders under `root`, nearest first. */
export function nearbyFiles(root: string, { maxFolders, withPackages, isWanted }: Search): Nearby {
  const paths: string[] = [];
  const [own, packages]: [string[], string[]] = [[root.replace(/\/$/, "")], []];
  let listed = 0;
  for (const queue of withPackages ? [own, packages] : [own]) {
    for (const folder of queue) {
      if (listed++ >= maxFolders) return { paths, isWhole: queue === packages };
      for (const entry of attempt(() => readdirSync(`${folder}/`, { withFileTypes: true })) ?? []) {
        const path = `${folder}/${entry.name}`;
        if (entry.isDirectory()) (entry.name === ".git" || isInPackages(entry.name) ? packages : queue).push(path);
        else if (isWanted(path)) paths.push(path);
      }
    }
  }
  return { paths, isWhole: true };
}
