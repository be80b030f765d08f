import { causeOf, InputError } from "./errors.js";
import { type ReplaceOptions, replaceFile } from "./replace-file.js";

/** As `replaceFile`, with an error for the user. */
export function saveFile(path: string, content: string | Uint8Array, options?: ReplaceOptions): void {
  try {
    replaceFile(path, content, options);
  } catch (error) {
    throw unwritable(path, error);
  }
}

export function unwritable(path: string, error: unknown): InputError {
  return new InputError(`${path} can't be written (${causeOf(error)}). Check its folder's permissions and free space.`);
}
