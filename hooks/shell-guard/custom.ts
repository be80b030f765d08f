import { parseFlags, type ShellCommand } from "barbless/guest";
import { fitsWildcard } from "../../patterns/wildcard.js";
import type { Allowance } from "../shared/allowance.js";

/** An entry is a program, operands that must come in this order, and flags that may be anywhere. */
export function isCommand(entry: string, { program, args }: ShellCommand, allowance: Allowance): boolean {
  const [name = "", ...rest] = entry.trim().split(/\s+/);
  if (!fitsWildcard(name, program.slice(0, 255))) return false;
  const [wanted, found] = [parseFlags(rest), parseFlags(args)];
  let next = 0;
  for (const operand of found.operands) {
    const pattern = wanted.operands[next];
    if (pattern === undefined) break;
    allowance.spend(operand.length);
    if (fitsWildcard(pattern, operand)) next++;
  }
  const hasFlag = ({ name, value }: { name: string; value?: string }): boolean =>
    value === undefined
      ? found.has(name)
      : parseFlags(args, { withValue: [name] })
          .values(name)
          .some((each) => fitsWildcard(value, each.slice(0, 255)));
  return next === wanted.operands.length && wanted.given.every(hasFlag);
}
