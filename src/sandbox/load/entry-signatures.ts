import { Reader, readSections } from "../meter/binary.js";
import {
  COMPONENT_SECTION,
  type ItemRef,
  readCanonical,
  readExport,
  readExtern,
  readExternName,
  readItemRef,
  SORT,
  splitVersion,
} from "./component-format.js";
import type { Signatures } from "./import-signatures.js";
import { anotherWorld, ENTRY_POINTS } from "./outline.js";
import { readTopLevelType, type TypeEntry } from "./type-shapes.js";

/** A type or a function, as its shape; an instance; or a component. `undefined` is what can't be followed. */
type Item = TypeEntry | Instance | ((args: Instance) => Instance) | undefined;
type Instance = Map<string, Item>;
/** A component's items, by sort and then by index. */
type Scope = Item[][];

const ALIAS = { export: 0, coreExport: 1, outer: 2 } as const;

/**
 * The bindings read an answer as whatever type the component declares, outside its memory cap: a list of deeply nested
 * tuples unfolds to gigabytes. So the function that the host calls must have the host's type, exactly.
 */
export function checkEntryPoints(skeleton: Uint8Array, host: Signatures): void {
  for (const [name, item] of exportsOf(skeleton, [])) {
    const { path } = splitVersion(name);
    const entry = ENTRY_POINTS.get(path);
    if (entry && !(item instanceof Map && item.get(entry) === host.get(path)?.get(entry)?.text)) {
      throw anotherWorld(`it doesn't export ${entry} of ${path} in the form that Barbless calls`);
    }
  }
}

/** Follows a component's definitions, with shapes in place of code. The outermost one has no `args`. */
function exportsOf(component: Uint8Array, around: readonly Scope[], args?: Instance): Instance {
  const scope: Scope = Object.values(SORT).map(() => []);
  const scopes = [scope, ...around];
  const types = scope[SORT.type] as TypeEntry[];
  const exports: Instance = new Map();
  const add = (sort: number, item: Item): unknown => scope[sort]?.push(item);
  const get = ({ sort, index }: ItemRef): Item => scope[sort]?.[index];

  const definitions: Record<number, (reader: Reader) => unknown> = {
    [COMPONENT_SECTION.type]: (reader) => add(SORT.type, readTopLevelType(reader, types)),
    [COMPONENT_SECTION.import](reader) {
      const { name, sort, typeIndex = -1 } = readExtern(reader);
      add(sort, args ? args.get(name) : fromHost(name, types[typeIndex]));
    },
    [COMPONENT_SECTION.alias](reader) {
      const sort = reader.byte();
      if (sort === SORT.core) reader.byte();
      const [kind, index] = [reader.byte(), reader.u32()];
      if (kind === ALIAS.outer) {
        const inner = reader.u32();
        return add(sort, scopes[index]?.[sort]?.[inner]);
      }
      const [instance, name] = [get({ sort: SORT.instance, index }), reader.name()];
      return add(sort, kind === ALIAS.export && instance instanceof Map ? instance.get(name) : undefined);
    },
    [COMPONENT_SECTION.canon](reader) {
      const lifted = readCanonical(reader);
      if (lifted !== undefined) add(SORT.function, types[lifted]);
    },
    [COMPONENT_SECTION.instance](reader) {
      const named = (readName: () => string): Instance =>
        new Map(reader.vector((): [string, Item] => [readName(), get(readItemRef(reader))]));
      if (reader.byte() === 1)
        return add(
          SORT.instance,
          named(() => readExternName(reader)),
        );
      const instantiate = get({ sort: SORT.component, index: reader.u32() });
      const given = named(() => reader.name());
      return add(SORT.instance, typeof instantiate === "function" ? instantiate(given) : undefined);
    },
    [COMPONENT_SECTION.export](reader) {
      const exported = readExport(reader);
      exports.set(exported.name, get(exported));
      add(exported.sort, get(exported));
    },
  };

  for (const { id, content } of readSections(component)) {
    const reader = new Reader(content);
    const define = definitions[id];
    if (define) reader.vector(() => define(reader));
    else if (id === COMPONENT_SECTION.component) {
      // It sees only what came before it, and so can't instantiate itself.
      const earlier = [scope.map((items) => [...items]), ...around];
      add(SORT.component, (given) => exportsOf(content, earlier, given));
    }
  }
  return exports;
}

function fromHost(name: string, type: TypeEntry | undefined): Item {
  if (typeof type !== "object") return type;
  return new Map([...type.readAs(splitVersion(name).path)].map(([item, { text }]) => [item, text]));
}
