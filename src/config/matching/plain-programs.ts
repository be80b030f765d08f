import type { ShellCommand } from "../../../patterns/shell/types.js";
import { isShell } from "../../../patterns/shell/wrappers.js";

const setOf = (...lines: string[]): Set<string> => new Set(lines.join(" ").split(" "));

/** Their words are text or paths. What `find`, `eval` and `alias` start, the shell reader finds. */
const NEVER = setOf(
  "echo printf cat tee head tail less more wc sort uniq cut tr diff cmp jq yq sed grep egrep fgrep rg ag",
  "ls tree stat file du cd pushd mkdir rmdir touch cp mv rm ln chmod chown basename dirname realpath readlink",
  "which whereis type command hash man help pgrep pkill killall curl wget find eval alias",
  "test [ [[ (( : true false case function export local declare read unset",
);

/** They have subcommands, such as `docker rm`, and run their words only after one of `VERBS`. */
const ON_REQUEST = setOf(
  "git gh glab docker podman kubectl helm terraform aws gcloud az systemctl make",
  "npm pnpm yarn bun pip pip3 uv poetry conda cargo go gem bundle apt apt-get dnf yum apk brew",
);
const VERBS = setOf("exec run foreach dlx x shell ssh --exec -x -c --call --command");

/** Whether a program may take its arguments or its input for a command. One that isn't known may. */
export function mayRunItsWords({ program, args }: ShellCommand): boolean {
  if (ON_REQUEST.has(program)) return args.some((arg) => VERBS.has(arg.split("=", 1)[0] as string));
  return !NEVER.has(program) && !isShell(program);
}
