import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { InputError } from "../../system/errors.js";
import { packageVersion } from "../../system/package-files.js";
import { saveFile } from "../../system/save-file.js";
import { HOOK_NAME, HOOK_NAME_RULE } from "../publishing/manifest.js";

const HOOK = `import { defineHook, deny } from "barbless/guest";

export default defineHook({
  preToolUse({ tool }) {
    if (tool.kind === "shell" && /\\brm -rf\\b/.test(tool.command)) return deny("Use the trash instead.");
  },
});
`;

const CASES = `{
  "version": 1,
  "cases": [
    { "shell": "rm -rf build", "expect": { "decision": "deny", "reason": "trash" } },
    { "shell": "ls", "expect": "pass" }
  ]
}
`;

/** Makes a folder with a hook that builds and passes its cases as it stands, and returns the files' names. */
export function scaffold(folder: string): string[] {
  const name = basename(resolve(folder));
  if (!HOOK_NAME.test(name)) throw new InputError(`"${name}" can't be a hook's name. ${HOOK_NAME_RULE}.`);
  if (existsSync(folder) && (!statSync(folder).isDirectory() || readdirSync(folder).some((file) => file !== ".git"))) {
    throw new InputError(`${folder} already exists, and is not an empty folder. Choose another name.`);
  }
  const files = {
    "hook.ts": HOOK,
    "hook.manifest.json": json({
      name,
      version: "0.1.0",
      description: "Refuses rm -rf.",
      events: { PreToolUse: "Bash" },
      grants: {},
    }),
    "cases.json": CASES,
    // Only an editor, unit tests and npm need these two: the SDK comes with the command.
    "package.json": json({
      name,
      version: "0.1.0",
      type: "module",
      barbless: "hook.wasm",
      files: ["hook.wasm"],
      scripts: { build: "barbless build hook.ts -o hook.wasm", test: "barbless test" },
      devDependencies: { barbless: `^${packageVersion()}` },
    }),
    "tsconfig.json": json({ compilerOptions: { strict: true, module: "nodenext", noEmit: true, skipLibCheck: true } }),
    ".gitignore": "node_modules\n*.wasm\n*.pem\n",
  };
  for (const [file, text] of Object.entries(files)) saveFile(join(folder, file), text);
  return Object.keys(files);
}

function json(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
