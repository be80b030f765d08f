// The git commands that the host answers without an `exec` grant. Whatever isn't listed here is no question.

export interface GitQuestion {
  /** From `-C`, each relative to the one before. */
  folders: string[];
  command: string;
  args: string[];
  /** Revisions and paths, up to a `--`. */
  operands: string[];
  /** What follows the `--`. */
  paths: string[];
  /** `names` are of branches, commits and files. `history` is messages, people and remotes. `content` is of files. */
  shows: "names" | "history" | "content";
}

interface Form {
  /** Patterns for whole options. One that takes the next word as its value is matched as `option=value`. */
  options: string;
  /** Whether these words only ask. Without it, any do. */
  asks?(operands: string[], has: (options: string) => boolean): boolean;
  shows?: GitQuestion["shows"];
}

const COLOUR = "--no-color --color=(never|auto)";
const REFS = `${COLOUR} --sort=.* --format=.* --(no-)?(contains|merged) --points-at=.* -i --ignore-case`;
const SUMMARY = "--name-only --name-status --numstat --shortstat --stat(=[\\d,]+)? --summary --quiet -s --no-patch";
const CHANGES = `${SUMMARY} ${COLOUR} -z --diff-filter=\\w* --no-renames -M\\d*%? --find-renames --relative --no-ext-diff --no-textconv`;
const PATCH = "-p -u --patch -U\\d+ --unified=\\d+ --check --binary";
const SPACING = "-w -b --ignore-all-space --ignore-space-change --no-prefix";
const SUBMODULES = "--ignore-submodules(=(all|dirty))?";
const RANGE =
  "-\\d+ -n=?\\d+ --(max-count|skip)=\\d+ --(since|after|until|before|author|committer|grep)=.* --(no-)?merges --first-parent " +
  "--reverse --left-right --not --branches --tags --remotes --all -i";
const COMMITS = `${COLOUR} --oneline --(pretty|format|date)=.* --abbrev-commit --abbrev=\\d+ --(no-)?decorate --graph`;
const SETTING =
  /^(user\.(name|email)|init\.defaultbranch|core\.(ignorecase|autocrlf|bare)|remote\..+\.url|branch\..+\.(remote|merge))$/i;

const FORMS: Record<string, Form> = {
  "rev-parse": {
    options:
      "--abbrev-ref(=\\w+)? --symbolic-full-name --short(=\\d+)? --verify -q --quiet --show-(toplevel|prefix|cdup) --git-path=(?!hooks)\\w.* " +
      "--(absolute-)?git-dir --git-common-dir --is-inside-(work-tree|git-dir) --is-(bare|shallow)-repository --path-format=\\w+",
  },
  "symbolic-ref": { options: "--short -q --quiet", asks: (operands) => operands.length === 1 },
  branch: {
    options: `${REFS} --show-current --list -a --all -r --remotes -vv?`,
    asks: (operands, has) => operands.length === 0 || has("--list --(no-)?(contains|merged)"),
  },
  tag: {
    options: `${REFS} -l --list`,
    asks: (operands, has) => operands.length === 0 || has("-l --list --(no-)?(contains|merged)"),
  },
  "for-each-ref": { options: `${REFS} --count=\\d+` },
  "show-ref": { options: "--verify -q --quiet --heads --tags --head -s --hash" },
  describe: { options: "--tags --always --long --exact-match --abbrev=\\d+ --match=.*" },
  "merge-base": { options: "--is-ancestor --all" },
  "rev-list": { options: `${RANGE} --count` },
  status: {
    options: `--porcelain(=v?[12])? -[sbz]+ --short --branch --long -u(no|normal|all)? --untracked-files(=\\w+)? --ignored --no-renames ${SUBMODULES}`,
  },
  "ls-files": {
    options:
      "-[cdimoz]+ --(cached|deleted|ignored|modified|others) --exclude-standard --error-unmatch --full-name --directory",
  },
  "check-ignore": { options: "-q --quiet --no-index" },
  worktree: { options: "--porcelain -z", asks: (operands) => operands.join(" ") === "list" },
  diff: { options: `${CHANGES} ${PATCH} ${SPACING} ${SUBMODULES} --cached --staged --exit-code --merge-base` },
  log: { options: `${RANGE} ${COMMITS} ${CHANGES} --follow`, shows: "history" },
  show: { options: `${COMMITS} ${CHANGES} ${PATCH} ${SPACING}`, shows: "history" },
  stash: { options: "", asks: (operands) => operands.join(" ") === "list", shows: "history" },
  remote: {
    options: "-v --verbose --push",
    asks: (operands) => operands.length === 0 || (operands.length === 2 && operands[0] === "get-url"),
    shows: "history",
  },
  config: {
    options: "--get --local --global --bool",
    asks: ([name = "", ...rest]) => rest.length === 0 && SETTING.test(name),
    shows: "history",
  },
};

/** These change nothing about the answer, which never goes to a terminal. */
const BEFORE_COMMAND = /^(--no-pager|-P|--no-optional-locks)$/;
const TAKES_VALUE =
  /^(-n|--(max-count|skip|since|after|until|before|author|committer|grep|sort|points-at|diff-filter|match|git-path))$/;
/** To check a signature, git runs a program. `raw` is the content of whatever a ref names. */
const BARRED = /%[-+ ]?G|%\(\*?(signature|raw)|=-?\*?signature/;
/** A format that names a ref or a commit, and says nothing else of it. */
const ONLY_NAMES = /^(?:[^%]|%\((?:refname|objectname|upstream|HEAD)[^)]*\))*$/;

/** `undefined` unless git only reads when it is given these arguments. */
export function readGitQuestion(given: readonly string[]): GitQuestion | undefined {
  const words = [...given];
  const folders: string[] = [];
  for (; words[0] === "-C" || BEFORE_COMMAND.test(words[0] ?? ""); words.shift()) {
    if (words[0] === "-C") folders.push(...words.splice(1, 1));
  }
  const [command = "", ...args] = words;
  if (!Object.hasOwn(FORMS, command)) return undefined;
  const form = FORMS[command] as Form;

  const options: string[] = [];
  const operands: string[] = [];
  const rest = [...args];
  while (rest.length > 0 && rest[0] !== "--") {
    const word = rest.shift() as string;
    const takesValue = TAKES_VALUE.test(word) || (word === "--format" && form.options.includes(REFS));
    // Git takes such a value for an option in places, so it might read the line otherwise than this does.
    if (takesValue && /^--|^$/.test(rest[0] ?? "")) return undefined;
    if (word.startsWith("-")) options.push(takesValue ? `${word}=${rest.shift()}` : word);
    else operands.push(word);
  }
  const paths = rest.slice(1);
  const allowed = patternOf(form.options);
  const has = (some: string): boolean => options.some((option) => patternOf(some).test(option));
  if (!options.every((option) => allowed.test(option) && !BARRED.test(option))) return undefined;
  if (paths.some((path) => path.startsWith("-")) || form.asks?.([...operands, ...paths], has) === false)
    return undefined;

  // `HEAD:a` is a copy of a file. Even its id would let a guess at a secret be checked.
  const namesCopy = operands.some((operand) => (command === "rev-parse" ? operand.includes(":") : isCopy(operand)));
  if (namesCopy && (command !== "show" || args.length > 1 || /^[^:]*\{/.test(args.join()))) return undefined;
  const hasPatch = /^(diff|show)$/.test(command) && (has(PATCH) || !has(SUMMARY));
  const describesRefs = has("-vv?") || options.some((option) => !ONLY_NAMES.test(option));
  const shows = hasPatch ? "content" : (form.shows ?? (describesRefs ? "history" : "names"));
  return { folders, command, args, operands, paths, shows };
}

/** Whether an operand is such as `HEAD:a` or `:a`, as against a path with magic, such as `:!a`. */
export function isCopy(operand: string): boolean {
  return operand.includes(":") && !/^:[(!^/]/.test(operand);
}

function patternOf(options: string): RegExp {
  return new RegExp(`^(?:${options.replaceAll(" ", "|")})$`, "s");
}
