import { componentEmbed, componentNew, componentWit } from "@bytecodealliance/jco";
import { splitVersion } from "./component-format.js";
import { ENTRY_POINTS, readSignatures, type Signatures } from "./import-signatures.js";
import { anotherWorld, outline } from "./outline.js";

/**
 * The bindings read an answer as whatever type the component declares, outside its memory cap: a list of deeply nested
 * tuples unfolds to gigabytes. So the function that the host calls must have the host's type, exactly.
 */
export async function checkEntryPoints(component: Uint8Array, host: Signatures): Promise<void> {
  const wit = await componentWit(component);
  for (const name of outline(component).exports) {
    const { path } = splitVersion(name);
    if (!Object.hasOwn(ENTRY_POINTS, path)) continue;
    const entry = ENTRY_POINTS[path] as string;
    // The types of imports are the ones that can be read, so an empty component imports what this one exports.
    const witSource = `${wit}\nworld mirror { import ${name}; }`;
    const mirror = await componentNew(await componentEmbed({ witSource, world: "mirror", dummy: true }), []);
    if (readSignatures(mirror).get(path)?.get(entry)?.text !== host.get(path)?.get(entry)?.text) {
      throw anotherWorld(`it doesn't export ${entry} of ${path} in the form that Barbless calls`);
    }
  }
}
