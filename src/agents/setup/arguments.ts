/** The arguments that can be flags: those before `--`. */
export function flagsIn(args: readonly string[]): readonly string[] {
  const end = args.indexOf("--");
  return end < 0 ? args : args.slice(0, end);
}

/** The first of these flags that is given, alone or as `--name=value`. */
export function findFlag(args: readonly string[], ...names: string[]): string | undefined {
  return names.find((name) => flagsIn(args).some((arg) => arg === name || arg.startsWith(`${name}=`)));
}

/** Takes a flag out, in each of its spellings: `--name value`, `--name=value`, `-n value` and `-nvalue`. */
export function takeFlag(args: readonly string[], ...names: string[]): { value?: string; rest: string[] } {
  const end = flagsIn(args).length;
  const rest: string[] = [];
  let value: string | undefined;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] as string;
    const name = names.find((each) => arg === each || arg.startsWith(each.length === 2 ? each : `${each}=`));
    if (name === undefined || index >= end || (arg === name && index === args.length - 1)) rest.push(arg);
    else value = arg === name ? args[++index] : arg.slice(name.length).replace(/^=/, "");
  }
  return { value, rest };
}

/** `isSession` for an agent with these subcommands and flags that start none. Spaces part them. */
export function sessionUnless(subcommands: string, flags: string): (args: readonly string[]) => boolean {
  return (args) => !subcommands.split(/\s+/).includes(args[0] ?? "") && !findFlag(args, ...flags.split(" "));
}

/** The arguments that are neither flags nor the values of these flags, which spaces part. */
export function plainArguments(args: readonly string[], valueFlags: string): string[] {
  const { rest } = takeFlag(args, ...valueFlags.split(/\s+/));
  const flags = flagsIn(rest);
  return [...flags.filter((arg) => !arg.startsWith("-")), ...rest.slice(flags.length + 1)];
}
