import { programArguments } from "../environment.js";

interface Config {
  args?: string[];
  options?: Record<string, { type: string; short?: string; multiple?: boolean; default?: unknown }>;
  strict?: boolean;
  allowPositionals?: boolean;
}

/** `util.parseArgs`, without `tokens`. */
export function parseArgs({ args, options = {}, strict = true, allowPositionals = !strict }: Config = {}): object {
  const rest = [...(args ?? programArguments().slice(1))];
  const values: Record<string, unknown> = Object.create(null);
  const positionals: string[] = [];
  const refuse = (code: string, message: string): Error =>
    Object.assign(new TypeError(message), { code: `ERR_PARSE_ARGS_${code}` });

  for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
    const [, long, joined, short, attached] = /^--([^=]+)(?:=(.*))?$|^-([^-])(.*)$/s.exec(arg) ?? [];
    const name = long ?? Object.keys(options).find((key) => short && options[key]?.short === short) ?? short;
    if (name === undefined) {
      positionals.push(...(arg === "--" ? rest.splice(0) : [arg]));
      continue;
    }
    const option = options[name];
    if (!option && strict) throw refuse("UNKNOWN_OPTION", `Unknown option '${arg}'`);
    const takesValue = option?.type === "string";
    if (attached && !takesValue) rest.unshift(`-${attached}`);
    const value = joined ?? (takesValue ? attached || rest.shift() : true);
    if (value === undefined && strict) throw refuse("INVALID_OPTION_VALUE", `Option '${arg} <value>' argument missing`);
    values[name] = option?.multiple ? [...((values[name] as unknown[]) ?? []), value] : (value ?? true);
  }
  if (positionals.length > 0 && !allowPositionals) {
    throw refuse("UNEXPECTED_POSITIONAL", `Unexpected argument '${positionals[0]}'`);
  }
  for (const [name, option] of Object.entries(options)) if ("default" in option) values[name] ??= option.default;
  return { values, positionals };
}
