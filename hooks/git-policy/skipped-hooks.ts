// The ways to keep a repository's git hooks from running.
import type { Allowance } from "../shared/allowance.js";
import type { Command } from "../shared/commands.js";
import type { GitCommand } from "../shared/git-command.js";

const SWITCH =
  /^(?:(?:HUSKY|LEFTHOOK)=(?:0|false)$|(?:HUSKY_SKIP_HOOKS|SKIP|PREK_SKIP|LEFTHOOK_EXCLUDE|OVERCOMMIT_DISABLE|SKIP_SIMPLE_GIT_HOOKS|SKIP_HOOKS|GIT_HOOKS_SKIP)=(?!0?$)|GIT_CONFIG_(?:KEY_\d+|PARAMETERS)=.*[cC]ore\.hooks[pP]ath)/;
const RUNS_HOOKS = /^(?:commit|push|merge|pull|rebase|am|cherry-pick|revert)$/;
const USUAL_FOLDER = /^(?:\.\/)?(?:[\w.-]+\/)?\.?(?:git-?hooks|hooks|husky(?:\/_)?)\/?$/;
const HOOKS =
  /(?:^|\/)(?:\.husky(?:\/(?!.*\.\w+$).*)?|\.git\/hooks(?:\/(?!.*\.sample$).*)?|\.githooks(?:\/.*)?|\.pre-commit-config\.ya?ml|\.?lefthook\.ya?ml)$/;
const MANAGERS = /^(?:pre-commit|prek|lefthook|husky|overcommit)$/;

export function turnsHooksOff(variables: string[], allowance: Allowance): boolean {
  return variables.some((variable) => {
    allowance.spendOnMatching(2 + variable.length / 8);
    return SWITCH.test(variable);
  });
}

export function gitSkipsHooks(
  { subcommand, flags, global }: GitCommand,
  command: Command,
  allowance: Allowance,
): boolean {
  if (global.values("-c", "--config-env").some((each) => /^core\.hooksPath/i.test(each))) return true;
  if (subcommand === "config") {
    const at = flags.operands.findIndex((each) => /^core\.hooksPath$/i.test(each));
    const value = flags.operands[at + 1];
    const unsets = flags.has("--unset", "--unset-all") || flags.operands[0] === "unset";
    return at >= 0 && (unsets || (value !== undefined && !USUAL_FOLDER.test(value)));
  }
  const hasFlag = flags.has("--no-verify") || (subcommand === "commit" && flags.has("-n"));
  return RUNS_HOOKS.test(subcommand) && (hasFlag || turnsHooksOff(command.variables ?? [], allowance));
}

export function removesHooks({ program, args }: Command): boolean {
  if (MANAGERS.test(program)) return args[0] === "uninstall" || args[0] === "--uninstall";
  if (!/^(?:rm|mv|unlink|chmod)$/.test(program)) return false;
  if (program === "chmod" && !args.some((arg) => /^(?:[ugoa]*-r?w?x|0?[0246]\d\d)$/.test(arg))) return false;
  return (program === "mv" ? args.slice(0, -1) : args).some((arg) => HOOKS.test(arg.slice(-200)));
}
