import { defineHook, type Tool } from "barbless/guest";
import { Allowance } from "../shared/allowance.js";
import { forEachCommand, unreadable } from "../shared/commands.js";
import { choice, flag, guard, list } from "../shared/config.js";
import { type FileUse, fileUses } from "../shared/file-uses.js";
import { compileGlob, fitsWildcard, globThatFits, isFromRoot, isGlob, isWithin } from "../shared/globs.js";
import { brief, Objections } from "../shared/objections.js";
import { Places } from "../shared/places.js";

const SECRET = [
  ".env",
  ".env.*",
  "!.env.{example,sample,template,dist,defaults}",
  "*.{pem,key,p12,pfx,keystore,tfstate}",
  "id_{rsa,ecdsa,ed25519}",
  "{.netrc,.git-credentials,.pgpass}",
  "~/{.ssh,.aws,.gnupg,.npmrc,.pypirc,.kube/config,.docker/config.json,.config/gh/hosts.yml}",
  "!~/.ssh/{*.pub,known_hosts,config}",
];
const READ_ONLY = [
  "./.git",
  "!.git/{*.lock,info/exclude}",
  "{package-lock.json,pnpm-lock.yaml,yarn.lock,bun.lock,Cargo.lock,poetry.lock,uv.lock,Gemfile.lock,composer.lock,go.sum}",
  "**/{.barbless,.claude/settings*.json,.gemini/settings.json,.codex/config.toml,.codex/hooks.json,.grok/hooks}",
  "~/{.config/barbless,.ssh}",
];
for (const glob of [...SECRET, ...READ_ONLY]) compileGlob(glob);

const FIELDS = {
  secret: list("secrets/", [], isGlob),
  readOnly: list("migrations/*.sql", [], isGlob),
  defaults: flag(true),
  decision: choice("deny", "ask"),
};

export default defineHook({
  preToolUse: ({ tool, session, config }) =>
    guard(FIELDS, config, ({ secret, readOnly, defaults, decision }) => {
      const secrets = defaults ? [...SECRET, ...secret] : secret;
      const fixed = defaults ? [...READ_ONLY, ...readOnly] : readOnly;
      const objections = new Objections();
      const allowance = new Allowance();
      const places = new Places(session, allowance);

      const check = ({ path: written, use }: FileUse, directory?: string): void => {
        // Whatever folder a variable holds, `$DIR/.env` is a `.env`.
        const path = places.resolve(written, directory) ?? (places.resolve(`/unknown/${written}`) as string);
        const covers = (globs: string[]): boolean =>
          pathsMeant(path, use, globs, places).some((each) => globThatFits(globs, each, places.root));
        if (covers(secrets)) {
          objections.add(
            decision,
            `${brief(written)} holds secrets, and is not to be read or changed. Ask the user for what you need.`,
          );
        } else if (use !== "read" && covers(fixed)) {
          objections.add(
            decision,
            `${brief(written)} is protected from changes. Use the tool that owns it, or ask the user.`,
          );
        }
      };

      const problem =
        tool.kind === "shell"
          ? forEachCommand(tool.command, allowance, (command) => {
              for (const use of fileUses(command)) check(use, command.directory);
            })
          : !allowance.covers(() => {
              for (const use of usesOf(tool)) check(use);
            }) && "it has too many paths";
      if (problem) objections.add("ask", unreadable("protected-files", problem));
      return objections.verdict;
    }),
});

function* usesOf(tool: Tool): Iterable<FileUse> {
  if (tool.kind === "read" || tool.kind === "search") {
    if (tool.path) yield { path: tool.path, use: "read" };
  } else if (tool.kind === "edit") {
    for (const { path, movedTo } of tool.changes) {
      yield { path, use: "write" };
      if (movedTo) yield { path: movedTo, use: "write" };
    }
  }
}

/** The path, the protected names that it may stand for as a shell's glob, and the protected paths that go with it. */
function pathsMeant(path: string, use: FileUse["use"], globs: string[], { root, allowance }: Places): string[] {
  const paths = [path];
  const folder = path.slice(0, path.lastIndexOf("/") + 1);
  const name = path.slice(folder.length);
  // `*` alone would fit a name in every list, whether or not there is such a file.
  const pattern = /^[^*].*[*?[]/.test(name.slice(0, 255)) && name.slice(0, 255).replace(/\[[^\]]*\]/g, "?");
  if (!pattern && use !== "remove") return paths;
  for (const glob of globs) {
    if (glob[0] === "!") continue;
    const example = glob.replace(/^\.\/|\/$/g, "").replaceAll("*", "x");
    if (use === "remove" && isFromRoot(glob) && isWithin(`${root}/${example}`, path)) paths.push(`${root}/${example}`);
    if (!pattern) continue;
    const [, before = example, choices = "", after = ""] = /^([^{]*)\{([^}]*)\}(.*)/.exec(example) ?? [];
    for (const choice of choices.split(",")) {
      const candidate = `${before}${choice}${after}`.replace(/^.*\//, "");
      if (!fitsWildcard(pattern, candidate)) continue;
      allowance.spend(folder.length);
      paths.push(folder + candidate);
    }
    allowance.spend(pattern.length);
  }
  return paths;
}
