// Node's layout for ordinary data, in a twentieth of the size of its own code, which every hook that logs would carry.

export interface InspectOptions {
  depth?: number | null;
  breakLength?: number;
}

const MAX_ITEMS = 100;
const CUSTOM = Symbol.for("nodejs.util.inspect.custom");

export function format(...args: unknown[]): string {
  const [first] = args;
  if (typeof first === "string" && args.length === 1) return first;
  if (typeof first !== "string") return args.map(plain).join(" ");
  let next = 1;
  const filled = first.replace(/%[sdifjoOc%]/g, (mark) => {
    if (mark === "%%") return "%";
    return next < args.length ? substitute(mark, args[next++]) : mark;
  });
  return [filled, ...args.slice(next).map(plain)].join(" ");
}

export function inspect(root: unknown, options?: InspectOptions): string {
  const { depth = 2, breakLength = 80 } = options || {};
  const parents: object[] = [];
  let deepest = 0;

  const show = (value: unknown, indent: string): string => {
    if (Object(value) !== value) return primitive(value);
    const object = value as Record<PropertyKey, unknown>;
    if (parents.includes(object)) return "[Circular *1]";
    if (typeof object[CUSTOM] === "function") return plain(object[CUSTOM](depth, {}));
    const keys = Array.isArray(object) || ArrayBuffer.isView(object) ? [] : Object.keys(object);
    const base = baseOf(object, indent);
    if (base && keys.length === 0) return base;
    const level = parents.length;
    const [open, close] = base ? [`${base} {`, "}"] : bracketsOf(object);
    if (keys.length === 0 && !(object.length || object.size)) return open + close;
    if (depth !== null && level > depth) return `[${object.constructor?.name ?? "Object: null prototype"}]`;

    parents.push(object);
    deepest = level;
    const inner = (item: unknown): string => show(item, `${indent}  `);
    const fields = keys.map((key) => `${/^[a-z_]\w*$/i.test(key) ? key : primitive(key)}: ${inner(object[key])}`);
    const parts = [...itemsOf(object, inner), ...fields];
    parents.pop();

    const width = parts.join("").length + 2 * parts.length + indent.length + open.length + 10;
    const fits = deepest - level < 3 && width <= breakLength && !`${open}${parts}`.includes("\n");
    if (fits) return `${open} ${parts.join(", ")} ${close}`;
    return `${open}\n${indent}  ${parts.join(`,\n${indent}  `)}\n${indent}${close}`;
  };
  return show(root, "");
}

function plain(value: unknown): string {
  return typeof value === "string" ? value : inspect(value);
}

function substitute(mark: string, value: unknown): string {
  if (mark === "%s") return Object(value) === value && hasOwnText(value as object) ? String(value) : plain(value);
  if (mark === "%j") return JSON.stringify(value);
  if (mark === "%c") return "";
  if (mark === "%o" || mark === "%O") return inspect(value, { depth: 4 });
  if (typeof value === "bigint") return primitive(value);
  return primitive(mark === "%d" ? Number(value) : (mark === "%i" ? parseInt : parseFloat)(String(value)));
}

function hasOwnText(value: object): boolean {
  return typeof value.toString === "function" && !String(value.toString).includes("[native code]");
}

function primitive(value: unknown): string {
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value !== "string") return Object.is(value, -0) ? "-0" : String(value);
  const text = JSON.stringify(value).slice(1, -1).replaceAll('\\"', '"');
  const quote = ["'", '"', "`"].find((mark) => !value.includes(mark));
  return quote ? quote + text + quote : `'${text.replaceAll("'", "\\'")}'`;
}

/** The text of an object that is more than its fields. */
function baseOf(object: object, indent: string): string | undefined {
  if (typeof object === "function") return object.name ? `[Function: ${object.name}]` : "[Function (anonymous)]";
  if (object instanceof Date) return object.toJSON() ?? "Invalid Date";
  if (object instanceof RegExp) return String(object);
  if (!(object instanceof Error)) return undefined;
  const frames = String(object.stack).match(/\n {4}at .*/g) ?? [];
  return `${object}${frames.join("")}`.replaceAll("\n", `\n${indent}`);
}

function bracketsOf(object: object): [string, string] {
  const name = object.constructor?.name ?? "[Object: null prototype]";
  if (Array.isArray(object)) return ["[", "]"];
  if (ArrayBuffer.isView(object)) return [`${name}(${(object as Uint8Array).length}) [`, "]"];
  if (object instanceof Map || object instanceof Set) return [`${name}(${object.size}) {`, "}"];
  return [name === "Object" ? "{" : `${name} {`, "}"];
}

function itemsOf(object: object, show: (item: unknown) => string): string[] {
  if (object instanceof Map) return Array.from(object, ([key, item]) => `${show(key)} => ${show(item)}`);
  if (!(Array.isArray(object) || ArrayBuffer.isView(object) || object instanceof Set)) return [];
  const items = Array.from(object as Iterable<unknown>);
  const shown = items.slice(0, MAX_ITEMS).map(show);
  return items.length > MAX_ITEMS ? [...shown, `... ${items.length - MAX_ITEMS} more items`] : shown;
}
