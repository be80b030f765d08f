import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";

const yes = (path: string) => `[folders."ROOT/${path}"]\ntrusted = true\n`;
const no = (path: string) => `[folders."ROOT/${path}"]\ntrusted = false\n`;

/** What is trusted, the folder that is opened, the trust file, and whether Grok then runs that folder's hooks. */
export const TRUST_CASES: [string, string, string, boolean][] = [
  ["the repository", "work/main", yes("work/main"), true],
  ["the folder above a repository", "work/main", yes("work"), false],
  ["a folder that is no repository", "work/plain", yes("work/plain"), false],
  ["a linked worktree's main checkout", "work/linked", yes("work/main"), true],
  ["a linked worktree alone", "work/linked", yes("work/linked"), false],
  ["the main checkout of a refused worktree", "work/linked", yes("work/main") + no("work/linked"), true],
  ["the repository around a submodule", "work/main/module", yes("work/main"), false],
  ["a submodule", "work/main/module", yes("work/main/module"), true],
  ["the folder of a worktree's bare repository", "work/of-bare", yes("work"), false],
  ["a path with spare slashes", "work/main", yes("work//./main/"), true],
  ["one of two spellings", "work/main", yes("work/main") + no("work/main/"), false],
  ["a link to the repository", "work/main", yes("link"), false],
  ["the repository, beside a faulty record", "work/main", `${yes("work/main")}[folders."/x"]\ntrusted = "yes"`, false],
];

/** Makes the folders that the cases name, and writes the trust file. */
export function arrange({ root, env, inHome }, trustFile: string) {
  const work = join(root, "work");
  for (const name of ["main", "plain"]) mkdirSync(join(work, name), { recursive: true });
  symlinkSync(join(work, "main"), join(root, "link"));
  const script = `git init && git -c user.name=x -c user.email=x@example.com commit --allow-empty -m x
    git worktree add ../linked
    git clone --bare . ../bare.git && git -C ../bare.git worktree add ../of-bare
    git -c protocol.file.allow=always submodule add "$PWD/../bare.git" module`;
  execFileSync("/bin/sh", ["-ec", script], { cwd: join(work, "main"), env, stdio: "pipe" });
  inHome(".grok/trusted_folders.toml", trustFile.replaceAll("ROOT", root));
}
