import { resolve } from "node:path";
import type { Grants } from "../event/grants.js";
import { InputError } from "../system/errors.js";
import { readSource, type SourceOptions } from "./read-source.js";

export type ScriptSurvey =
  | {
      canMove: true;
      /** As far as its text shows. A program, host or variable whose name it computes is reported when it runs. */
      grants: Partial<Grants>;
      computesPrograms: boolean;
    }
  | {
      canMove: false;
      /** A clause, such as "it needs node:net". */
      whyNot: string;
    };

/** Whether a Node script can run as Wasm, and with which grants. It is bundled, but none of it is run. */
export async function surveyScript(path: string, options: SourceOptions = {}): Promise<ScriptSurvey> {
  try {
    const { missing, ...needs } = (await readSource(resolve(path), options)).needs;
    return missing.length > 0
      ? { canMove: false, whyNot: `it needs ${missing.join(", ")}` }
      : { canMove: true, ...needs };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { canMove: false, whyNot: `it can't be built: ${error.message.split("\n")[0]?.replace(/\.$/, "")}` };
  }
}
