// Writes the generated files of guest-sdk/: jco's types for wit/, and for the values of WASI that the code looks into.
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { types } from "@bytecodealliance/jco";

const root = fileURLToPath(new URL("..", import.meta.url));
const WIT_VERSION = "1.1.0";
const WASI_VERSION = "0.2.12";

const WORLD = `package barbless:typed;
world typed {
  include barbless:hook/hook@${WIT_VERSION};
  import barbless:hook/script@${WIT_VERSION};
  import wasi:http/types@${WASI_VERSION};
  import wasi:filesystem/types@${WASI_VERSION};
}`;

const FROM_WASI = {
  "http-types": "Method Scheme ErrorCode DnsErrorPayload TlsAlertReceivedPayload FieldSizePayload HeaderError",
  "io-streams": "StreamError",
  "io-error": "Error",
  "filesystem-types": "DescriptorStat DescriptorType LinkCount Filesize",
  "clocks-wall-clock": "Datetime",
};

const HEADER = `// Made by scripts/generate-types.js. Don't edit it: run that again.
// biome-ignore-all format: generated
// biome-ignore-all lint: generated`;

const DOC = /\/\*\*(.*?)\*\/\s*/gs;

/** The text of each generated file, by its path in the package. */
export async function generateTypes(witFolder = join(root, "wit")) {
  const declared = await declarationsByInterface(witFolder);
  const own = [...declared].filter(([name]) => name.startsWith("barbless-hook-"));
  const interfaces = own.flatMap(([file, declarations]) => {
    const methods = declarations.flatMap((text) => /export function (.*);/.exec(text)?.[1] ?? []);
    const name = file.replace("barbless-hook-", "");
    return methods.length > 0 ? { name, type: camelCase(`-${name}-interface`), methods } : [];
  });
  const functions = interfaces.map(({ type, methods }) => `export interface ${type} { ${methods.join(", ")} }`);
  const modules = interfaces.map(
    ({ name, type }) =>
      `declare module "barbless:hook/${name}@${WIT_VERSION}" { const functions: import("./wit.js").Imported<import("../wit.generated.js").${type}>; export default functions }`,
  );
  const values = own.flatMap(([, declarations]) => declarations.filter((text) => !/export function /.test(text)));
  const wasi = Object.entries(FROM_WASI).flatMap(([name, wanted]) =>
    declared
      .get(`wasi-${name}`)
      .map((text) => text.replace(DOC, "").replace(/class (\w+) \{\s*private constructor\(\);/, "interface $1 {"))
      .filter((text) => wanted.split(" ").includes(text.split(" ")[2])),
  );
  const file = (declarations) => `${[HEADER, ...declarations.map(compact)].join("\n")}\n`;
  return {
    "guest-sdk/wit.generated.ts": file([...values, ...functions]),
    "guest-sdk/wasi.generated.ts": file(wasi),
    "guest-sdk/runtime/imports.generated.d.ts": file(modules),
  };
}

/** Each declaration comes with its comment. Those that only name another interface's type are left out. */
async function declarationsByInterface(witFolder) {
  const folder = mkdtempSync(join(tmpdir(), "barbless-types-"));
  try {
    const jco = createRequire(import.meta.url).resolve("@bytecodealliance/jco");
    cpSync(join(jco, "../../lib/wit/builtin", WASI_VERSION), join(folder, "deps"), { recursive: true });
    cpSync(witFolder, join(folder, "deps/barbless"), { recursive: true });
    writeFileSync(join(folder, "world.wit"), WORLD);
    const files = Object.entries(await types(folder, { variantsInlineCases: true }));
    return new Map(
      files.map(([path, bytes]) => [
        path.replace(/^interfaces\/|\.d\.ts$/g, ""),
        Buffer.from(bytes)
          .toString()
          .split(/(?<!\*\/\n)^(?=export |\/\*\*\n)|(?<=\*\*\/\n)/m)
          .filter((text) => /^export /m.test(text) && !text.includes("= import(")),
      ]),
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** One line for a declaration, and one for each comment. A case's comment would sit on `tag`, which no author sees. */
function compact(declaration) {
  return declaration
    .replace(DOC, (doc, text, at) => (declaration.startsWith("tag:", at + doc.length) ? "" : `/** ${plain(text)} */ `))
    .replace(/\s+/g, " ")
    .replace(/, \}/g, " }")
    .replace("= | ", "= ")
    .trim()
    .replace(" */ export", " */\nexport")
    .replace(/ \/\*\*/g, "\n  /**")
    .replace(/^export .*/gm, (line) => line.match(/.{1,118}(?:$|(?= \| [{"]| \w+\())|.+/g).join("\n "));
}

/** A comment as one line, with the names that TypeScript has. */
function plain(comment) {
  return comment
    .replace(/^ *\* ?|# Variants/gm, "")
    .replace(/## `"(\w+)"`\s*(?=([^#\s])?)/g, (_, name, hasText) => (hasText ? `\`${name}\`: ` : ""))
    .replace(/`[a-z.]+(-[a-z]+)+`/g, camelCase)
    .trim();
}

function camelCase(name) {
  return name.replace(/-(.)/g, (_, letter) => letter.toUpperCase());
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [path, text] of Object.entries(await generateTypes())) writeFileSync(join(root, path), text);
}
