import { cpSync, existsSync, readdirSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { InputError } from "../../system/errors.js";
import { packageFile, packageVersion } from "../../system/package-files.js";
import { saveFile } from "../../system/save-file.js";
import { HOOK_NAME, HOOK_NAME_RULE } from "../publishing/manifest.js";

const SDK_FOLDER = "barbless-sdk";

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
    // Only an editor, unit tests and npm need these two: a build takes the SDK from the command.
    "package.json": json({
      name,
      version: "0.1.0",
      type: "module",
      barbless: "hook.wasm",
      files: ["hook.wasm"],
      scripts: { build: "barbless build hook.ts -o hook.wasm", test: "barbless test" },
      devDependencies: { barbless: `file:${SDK_FOLDER}` },
    }),
    "tsconfig.json": json({ compilerOptions: { strict: true, module: "nodenext", noEmit: true, skipLibCheck: true } }),
    ".gitignore": "node_modules\n*.wasm\n*.pem\n",
  };
  for (const [file, text] of Object.entries(files)) saveFile(join(folder, file), text);
  copySdk(join(folder, SDK_FOLDER));
  return [...Object.keys(files), `${SDK_FOLDER}/`];
}

/** A package with only `barbless/guest`. No registry need have this Barbless, and its own path is of one machine. */
function copySdk(folder: string): void {
  const exports = { "./guest": { types: "./types/guest-sdk/index.d.ts", default: "./guest.js" } };
  const manifest = { name: "barbless", version: packageVersion(), private: true, type: "module", exports };
  saveFile(join(folder, "package.json"), json(manifest));
  // A checkout has the types only after `npm run build`.
  for (const path of ["guest.js", "types/guest-sdk", "types/patterns"]) {
    const source = packageFile(`dist/${path}`);
    if (existsSync(source)) cpSync(source, join(folder, path), { recursive: true });
  }
  cpSync(packageFile("LICENSE"), join(folder, "LICENSE"));
}

function json(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
