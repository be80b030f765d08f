// The long tail of services' command lines, known by their verbs.
import { wordsOf } from "../shared/words.js";
import type { Call } from "./program.js";

const SURE = "delete|destroy|purge|wipe|terminate|teardown|deprovision|decommission|nuke|obliterate|drop";
const LIKELY = `${SURE}|del|remove|rm|rb|rmdir|prune|erase|deregister|truncate|flush|revoke|unpublish|undeploy|yank|expunge`;

/** `delete`, `delete-bucket`, `deleteindex`, `batch-delete-image`, `apps:destroy`, `volume-delete`. */
function spellingsOf(verbs: string): RegExp {
  const start = String.raw`(?:(?:batch|bulk|force|admin|schedule)[-_]|(?:[\w-]+:)+)?`;
  return new RegExp(
    String.raw`^(?:${start}(?:${verbs})(?:[-_:][\w:-]+)?|[a-z][a-z-]*[-_.](?:${verbs})|(?:delete|destroy|purge)(?!d$|s$|ed$|r$|er$)[a-z]+)$`,
  );
}
const DELETES = spellingsOf(LIKELY);
const SURELY_DELETES = new RegExp(
  String.raw`^(?:(?:[\w-]+:)*(?:${SURE})|(?:delete|destroy|purge|terminate)[-_][a-z-]+)$`,
);
const HAS_SURE_VERB = new RegExp(SURE);

/** What follows one of these is a name, and no verb. */
const OTHER_VERB =
  /^(?:[\w-]+:)*(?:list|ls|get|describe|show|view|info|inspect|help|read|wait|create|add|put|set|update|edit|new|start|stop|restart|install|enable|cp|copy|upload|download|ssh|exec|clone|checkout|undelete|restore)(?:$|[-_](?!(?:policies|configs|groups|sets)$))/;
/** A service may have groups of these names. Another program more likely runs or looks for what follows. */
const USUAL_VERB =
  /^(?:run|test|build|exec|search|find|grep|logs?|check|lint|generate|gen|g|make|open|docs?|explain|cache)$/;
const TAKES_NAME = /^(?:deploy|call|invoke|run|execute|logs|tail|trigger|test)$/;
/** Parts of the command line itself. */
const OWN_PARTS =
  /^(?:plugins?|alias(?:es)?|ext|extensions?|components|completion|config|configure|context|cache|auth|logout)(?:$|:)/;
/** These take nothing away but a note. */
const TRIVIAL = /(?:label|tag|annotation|metadata|comment|reaction)s?$/;
const MAX_WORDS = 7;
const MAX_WORDS_OF_UNKNOWN = 3;

/** Whether the subcommand of a service's command line deletes something. */
export function hasDeletingVerb(call: Call): boolean {
  if (OWN_PARTS.test(call.operands[0] ?? "") && call.command.program !== "aws") return false;
  let words = 0;
  for (const [index, operand] of call.operands.entries()) {
    const isValue = call.mayBeValue[index] && words > 0 && !/^[a-z]+$/.test(operand);
    if (OTHER_VERB.test(operand) && !call.mayBeValue[index]) return false;
    // `functions deploy delete-user` names a function, but `logging logs delete` is a verb.
    const isName = /[-_]/.test(operand) && TAKES_NAME.test(call.operands[index - 1] ?? "");
    if (!isValue && !isName && DELETES.test(operand) && !OTHER_VERB.test(operand))
      return !TRIVIAL.test(operand.replace(/-from-.*/, ""));
    if (!call.mayBeValue[index] && ++words >= MAX_WORDS) return false;
  }
  return false;
}

/** Programs that no table has, whose operands are texts, files, tests or packages. */
const ORDINARY = new Set(
  wordsOf(
    "echo printf print cat tac tee head tail less more wc sort uniq cut tr diff cmp comm jq yq sed awk gawk grep egrep fgrep zgrep rg ag ack",
    "ls tree stat file du cd pushd mkdir rmdir touch cp mv rm ln chmod chown basename dirname realpath readlink find fd locate tar zip unzip",
    "which whereis type command hash man info help tldr apropos whatis pgrep pkill killall ps eval alias unalias complete compgen compdef bind bindkey",
    "test [ [[ (( : true false case function export local declare typeset readonly read set unset shift return exit trap source . expr let",
    "sudo doas env time timeout nice nohup exec xargs parallel watch npx bunx uvx sh bash zsh dash ksh fish ssh scp curl wget http https xh xhs curlie logger log say notify-send",
    "node deno python python3 ruby perl php java javac go cc gcc g++ clang rustc tsc tsx cmake ninja bazel nx turbo ng composer",
    "jest vitest mocha ava pytest tox nox rspec phpunit playwright cypress ctest eslint prettier biome ruff black mypy",
    "apt apt-get apt-cache aptitude dpkg deb-systemd-helper dnf yum zypper pacman apk brew port snap flatpak pip pip3 pipx conda mamba bundle nvm fnm pyenv rbenv rustup mise asdf",
    "vi vim nvim nano emacs code open xdg-open tmux screen pm2 forever xdotool gdb lldb ip tc defaults claude codex gemini grok",
  ),
);
const SERVICE_NAME = /(?:ctl|cli|adm|admin|cloud)$/;

/** For a program that no table has. Its name may still say that it manages a service. */
export function mayHaveDeletingVerb(program: string, args: string[]): boolean {
  if (args.length === 0 || ORDINARY.has(program)) return false;
  return SERVICE_NAME.test(program) || args.some((arg) => arg.length < 60 && HAS_SURE_VERB.test(arg));
}

export function unknownProgramDeletes(call: Call): boolean {
  if (SERVICE_NAME.test(call.command.program)) return hasDeletingVerb(call);
  const words = call.operands.filter((_, index) => !call.mayBeValue[index]).slice(0, MAX_WORDS_OF_UNKNOWN);
  for (const word of words) {
    if (SURELY_DELETES.test(word)) return true;
    if (!/^[a-z][\w:-]*$/.test(word) || OTHER_VERB.test(word) || USUAL_VERB.test(word) || OWN_PARTS.test(word))
      return false;
  }
  return false;
}
