import { readFileSync } from "node:fs";
import { componentEmbed, componentNew } from "@bytecodealliance/jco";
import { compileString } from "assemblyscript/asc";
import binaryen from "binaryen";
import { repoFile } from "../contenders.js";

async function compile(name) {
  const source = ["search.as", name].map((file) => readFileSync(new URL(file, import.meta.url), "utf8")).join("\n");
  const { binary, error, stderr } = await compileString(source, { optimizeLevel: 3, runtime: "stub", use: "abort=" });
  if (error) throw new Error(stderr.toString());
  return binary;
}

export const extismPlugin = () => compile("extism.as");

/** AssemblyScript can't spell the export's name, so Binaryen renames it. */
export async function typedComponent() {
  const module = binaryen.readBinary(await compile("typed.as"));
  const { value } = binaryen.getExportInfo(module.getExport("handle"));
  module.addFunctionExport(value, "barbless:hook/handler@1.1.0#handle");
  const core = await componentEmbed({ binary: module.emitBinary(), witPath: repoFile("wit"), world: "hook" });
  return componentNew(core, []);
}
