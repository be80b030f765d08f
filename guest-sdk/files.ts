import { fileInfo, listFolder, readFile, removeFile, writeFile } from "./host.js";
import type { FileInfo } from "./host-types.js";
import { decodeUtf8, encodeUtf8 } from "./utf8.js";

/** The workspace's files, under the `read` and `write` grants. A relative path starts at the workspace's root. */
export const files = {
  /** The text without a byte-order mark; `undefined` if there is no such file. */
  read(path: string): string | undefined {
    const bytes = readFile(path);
    return bytes && decodeUtf8(bytes).replace(/^\ufeff/, "");
  },

  readBytes: (path: string): Uint8Array | undefined => readFile(path),

  info: (path: string): FileInfo | undefined => fileInfo(path),

  exists: (path: string): boolean => fileInfo(path) !== undefined,

  /** The names in a folder, sorted; `undefined` if there is no such folder. */
  list: (path: string): string[] | undefined => listFolder(path)?.sort(),

  /** Makes the folders on the way. */
  write: (path: string, content: string | Uint8Array): void => writeFile(path, bytesOf(content), false),

  append: (path: string, content: string | Uint8Array): void => writeFile(path, bytesOf(content), true),

  /** A file that isn't there is no error. */
  remove: (path: string): void => removeFile(path),
};

function bytesOf(content: string | Uint8Array): Uint8Array {
  return typeof content === "string" ? encodeUtf8(content) : content;
}
