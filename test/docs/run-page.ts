// Runs a Markdown page's examples. The words after a fence's language say what a block is:
//   run        commands for bash. All of a page's run in order, in one shell, and the first failure ends them.
//   file=NAME  a file, written into the shell's current folder at that point.
//   output     lines that the run block before it must print. `…` stands for any text.
import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { makeWorld, repoFile, run, writeFile } from "../support/world.js";

const NEXT_BLOCK = "--- the next block ---";

export function blocksOf(page: string) {
  return [...page.matchAll(/^( *)(`{3,})\w*(.*)\n([\s\S]*?)^\1\2$/gm)].map(([, indent, , role, body]) => ({
    role: role.trim(),
    body: body.replace(new RegExp(`^${indent}`, "gm"), ""),
  }));
}

/** Runs a page as a new user in an empty repository. Throws with the block that went wrong, and what it printed. */
export async function runPage(page: string, variables: Record<string, string> = {}) {
  const world = makeWorld(variables);
  const bin = join(world.root, "bin");
  writeFile(join(bin, "barbless"), `#!/bin/sh\nexec "${process.execPath}" "${repoFile("dist/cli.cjs")}" "$@"\n`);
  mkdirSync(join(world.root, "node_modules"));
  symlinkSync(repoFile(""), join(world.root, "node_modules/barbless"));
  world.inHome(".gitconfig", "[user]\nname = Reader\nemail = reader@example.invalid\n");
  const env = { ...world.env, PATH: [bin, dirname(process.execPath), world.env.PATH].join(delimiter) };
  execFileSync("git", ["init", "--quiet"], { cwd: world.project, env, stdio: "ignore" });

  const script = ["set -eo pipefail", "exec 2>&1"];
  const commands: { body: string; expected: string[] }[] = [];
  for (const [index, { role, body }] of blocksOf(page).entries()) {
    if (role === "run") {
      script.push(`echo "${NEXT_BLOCK}"`, body);
      commands.push({ body, expected: [] });
    } else if (role.startsWith("file=")) {
      const name = role.slice("file=".length);
      script.push(`mkdir -p ${dirname(name)}`, `cp "${writeFile(join(world.root, `block-${index}`), body)}" ${name}`);
    } else if (role === "output") {
      commands.at(-1).expected.push(...body.split("\n").filter((line) => line.trim()));
    } else if (role) {
      throw new Error(`A block is marked "${role}", which is none of run, file=NAME and output.`);
    }
  }

  const file = writeFile(join(world.root, "page.sh"), script.join("\n"));
  const { exitCode, stdout } = await run("bash", [file], { cwd: world.project, env });
  const printed = stdout.split(`${NEXT_BLOCK}\n`).slice(1);
  const failure = (index: number, fault: string) =>
    new Error(`${fault}\n\n${commands[index]?.body}\nIt printed:\n${printed[index]}`);
  if (exitCode !== 0 || printed.length < commands.length) {
    throw failure(printed.length - 1, `This block ended the page, with exit code ${exitCode}:`);
  }
  for (const [index, { expected }] of commands.entries()) {
    const missing = expected.find((line) => !patternOf(line).test(printed[index]));
    if (missing) throw failure(index, `This block did not print "${missing}":`);
  }
}

function patternOf(line: string) {
  const literal = line.trim().replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
  return new RegExp(literal.replace(/\s+/g, "\\s+").replaceAll("…", ".*"));
}
