import { Reader, readSections, unsupported } from "../meter/binary.js";
import { COMPONENT_SECTION, readExtern, SORT, splitVersion } from "./component-format.js";
import { anotherWorld, ENTRY_POINTS } from "./outline.js";
import { readTopLevelType, type Shape, type TypeEntry } from "./type-shapes.js";

/** For each imported interface, without its version: the shape of each function and type in it, as text. */
export type Signatures = Map<string, Map<string, Shape>>;

/**
 * jco trusts a component's own account of its imports. One that declared a constructor for a file descriptor, or a
 * record where the host expects a resource, would get bindings for just that. So each must be the host's, exactly.
 */
export function checkImports(component: Uint8Array, host: Signatures): void {
  for (const [path, items] of readSignatures(component)) {
    const provided = ENTRY_POINTS.has(path) ? undefined : host.get(path);
    if (!provided) throw anotherWorld(`it imports ${path}`);
    for (const [name, { text, needsHost }] of items) {
      if ((needsHost || provided.has(name)) && provided.get(name)?.text !== text) {
        throw anotherWorld(`it imports ${name} from ${path}, which Barbless doesn't have in that form`);
      }
    }
  }
}

export function readSignatures(component: Uint8Array): Signatures {
  const sections = readSections(component);
  const lastImport = sections.findLastIndex(({ id }) => id === COMPONENT_SECTION.import);
  const signatures: Signatures = new Map();
  const types: TypeEntry[] = [];
  const instances: Map<string, Shape>[] = [];

  const addImport = (reader: Reader): void => {
    const { name, sort, typeIndex = -1 } = readExtern(reader);
    const type = types[typeIndex];
    if (sort === SORT.type && typeof type === "string") return void types.push(type);
    if (sort !== SORT.instance || typeof type !== "object") throw anotherWorld(`it imports ${name}`);
    const { path } = splitVersion(name);
    const items = type.readAs(path);
    instances.push(items);
    // Two versions of one interface may be imported. Where they disagree, neither can match the host.
    const all = signatures.get(path) ?? new Map<string, Shape>();
    for (const [item, shape] of items) {
      const earlier = all.get(item);
      if (earlier && earlier.text !== shape.text) all.set(item, { text: "", needsHost: true });
      else if (shape.needsHost || !earlier) all.set(item, shape);
    }
    signatures.set(path, all);
  };

  const addAlias = (reader: Reader): void => {
    const sort = reader.byte();
    if (sort === SORT.core || reader.byte() !== 0) throw unsupported("imports that follow its definitions");
    const shape = instances[reader.u32()]?.get(reader.name());
    if (sort === SORT.type) types.push(shape?.text ?? "");
    else if (sort !== SORT.function) throw unsupported("nested instances among its imports");
  };

  for (const { id, content } of sections.slice(0, lastImport + 1)) {
    const reader = new Reader(content);
    if (id === COMPONENT_SECTION.import) reader.vector(() => addImport(reader));
    else if (id === COMPONENT_SECTION.alias) reader.vector(() => addAlias(reader));
    else if (id === COMPONENT_SECTION.type) reader.vector(() => types.push(readTopLevelType(reader, types)));
    else if (id === COMPONENT_SECTION.instance || id === COMPONENT_SECTION.export) {
      throw unsupported("imports that follow its definitions");
    }
  }
  return signatures;
}
