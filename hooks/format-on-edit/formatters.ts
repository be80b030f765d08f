import { files } from "barbless/guest";
import { smallText } from "../shared/project-files.js";

interface Formatter {
  /** Each is a grant in the manifest. */
  command: string;
  extensions: RegExp;
  /** Whether a folder, with these names in it, shows that the project uses this formatter. */
  isChosen(names: string[], folder: string): boolean;
}

const has = (pattern: RegExp) => (names: string[]) => names.some((name) => pattern.test(name));
const says = (file: string, pattern: RegExp) => (names: string[], folder: string) =>
  names.includes(file) && pattern.test(smallText(`${folder}/${file}`));
const WEB = /\.(?:[cm]?[jt]sx?|jsonc?|css|scss|less|html|vue|mdx?|ya?ml|graphql)$/;

const FORMATTERS: Formatter[] = [
  {
    command: "biome format --write --no-errors-on-unmatched",
    extensions: /\.(?:[cm]?[jt]sx?|jsonc?|css|graphql)$/,
    isChosen: has(/^biome\.jsonc?$/),
  },
  { command: "prettier --write", extensions: WEB, isChosen: has(/^(?:\.prettierrc|prettier\.config\.)/) },
  { command: "prettier --write", extensions: WEB, isChosen: says("package.json", /"prettier"\s*:/) },
  { command: "black --quiet", extensions: /\.pyi?$/, isChosen: says("pyproject.toml", /^\[tool\.black\]/m) },
  { command: "ruff format --force-exclude", extensions: /\.pyi?$/, isChosen: has(/^\.?ruff\.toml$/) },
  {
    command: "ruff format --force-exclude",
    extensions: /\.pyi?$/,
    isChosen: says("pyproject.toml", /^\[tool\.ruff[.\]]/m),
  },
  { command: "gofmt -w", extensions: /\.go$/, isChosen: has(/^go\.mod$/) },
  { command: "rustfmt --edition 2024", extensions: /\.rs$/, isChosen: says("Cargo.toml", /^edition\s*=\s*"2024"/m) },
  {
    command: "rustfmt --edition 2021",
    extensions: /\.rs$/,
    isChosen: says("Cargo.toml", /^edition\s*=\s*"20(?:18|21)"/m),
  },
  { command: "clang-format -i", extensions: /\.(?:[ch](?:pp|xx)?|cc|hh)$/, isChosen: has(/^\.clang-format$/) },
];

/** The formatter whose config is nearest to a file. A project that has chosen none is left as it is. */
export function formatterOf(path: string, root: string): string | undefined {
  const candidates = FORMATTERS.filter(({ extensions }) => extensions.test(path));
  for (let folder = path; candidates.length > 0 && folder.length > root.length; ) {
    folder = folder.slice(0, folder.lastIndexOf("/"));
    const names = files.list(folder) ?? [];
    const chosen = candidates.find(({ isChosen }) => isChosen(names, folder));
    if (chosen) return chosen.command;
  }
  return undefined;
}
