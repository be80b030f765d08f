// What the launcher adds to an agent's start. The agent is a program that ends at once.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { CLI, spawning } from "../contenders.js";
import { race, reportRatio } from "../measure.js";

const home = mkdtempSync(resolve("launcher-"));
const env = { HOME: home, PATH: `${home}/bin:/usr/bin:/bin` };
mkdirSync(`${home}/bin`);
symlinkSync("/usr/bin/true", `${home}/bin/claude`);
execFileSync(process.execPath, [CLI, "install", "claude"], { env });

const files = {
  "CLAUDE.md": "Be brief.",
  ".claude/settings.json": JSON.stringify({ permissions: { deny: ["Read(.env)"] } }),
  ".claude/agents/review.md": "---\nname: review\ndescription: Reviews code\ntools: Read, Grep\n---\nReview it.",
};
for (const name of "abcde") files[`.claude/skills/${name}/SKILL.md`] = `---\ndescription: Does ${name}\n---\nDo it.`;
for (const [path, text] of Object.entries(files)) {
  mkdirSync(dirname(`${home}/project/${path}`), { recursive: true });
  writeFileSync(`${home}/project/${path}`, text);
}

const { launcher, node } = await race({
  launcher: spawning([`${home}/.local/share/barbless/bin/claude`], {}, { cwd: `${home}/project`, env }),
  node: spawning([process.execPath, "-e", "0"], {}),
});
reportRatio("The launcher, in a project with nothing to approve", launcher, "`node -e 0`", node);
