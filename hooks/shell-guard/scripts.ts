import { parseFlags } from "barbless/guest";
import { isShell } from "../../patterns/shell/wrappers.js";
import type { Command } from "../shared/commands.js";
import { isItem } from "../shared/searches.js";

const RUNS_TEXT = /^(?:source|\.|eval)$/;
const INTERPRETERS = /^(?:python[\d.]*|node|perl|ruby|php)$/;
const UNSEEN = /^\s*(?:[$<]\(|`)\s*(?:curl\b|wget\b|[^)`]*\bbase64 +(?:-[dD]|--decode))/;

export function runsUnseenScript(command: Command): boolean {
  const { program, args, pipedFrom, input, redirects } = command;
  if (program === "parallel")
    return pipedFrom.length > 0 && input === undefined && args.every((arg) => /^-|^\d+$|^\{\}$/.test(arg));
  const isOfShell = RUNS_TEXT.test(program) || isShell(program);
  if (!isOfShell && !INTERPRETERS.test(program)) return false;
  const flags = parseFlags(args, {
    withValue: isOfShell ? ["-o"] : ["-c", "-e", "-m", "-p", "-r", "-E"],
    stopAtOperand: true,
  });
  const script =
    (isOfShell ? undefined : flags.values("-c", "-e")[0]) ??
    flags.operands[0] ??
    redirects.findLast(({ operator }) => operator[0] === "<")?.target.text;
  if (UNSEEN.test(script?.slice(0, 4000) ?? "")) return true;
  // Each item of a list is the script itself.
  if (flags.has("-c", "-e") && isItem(script?.split(" ", 1)[0] ?? "{}", command)) return true;
  const readsInput = /^(?:-|\/dev\/stdin)$/.test(flags.operands[0] ?? "-") || (isOfShell && flags.has("-s"));
  if (!readsInput || pipedFrom.length === 0 || input !== undefined || flags.has("-n")) return false;
  // `cat setup.sh | sh` hides no more than `sh setup.sh` does.
  if (isOfShell) return !pipedFrom.every((source) => source.program === "cat" && source.pipedFrom.length === 0);
  return (
    !flags.has("-c", "-e", "-m", "-p", "-r", "-E") &&
    pipedFrom.some((source) => /^(?:curl|wget|base64)$/.test(source.program))
  );
}
