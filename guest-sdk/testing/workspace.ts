import { HostError } from "../host-error.js";
import type { Host } from "../host-types.js";
import { normalized } from "../runtime/computed-imports.js";
import { decodeUtf8, encodeUtf8 } from "../utf8.js";

export const WORKSPACE: string = "/workspace";

/** The absolute path, without `.` and `..`. */
export function inWorkspace(path: string): string {
  return normalized(path, WORKSPACE);
}

type FileHost = Pick<Host, "readFile" | "fileInfo" | "listFolder" | "writeFile" | "removeFile">;

/** A workspace whose files are the texts in `files`, by their paths from its root. */
export function filesHost(files: Record<string, string>): FileHost {
  const keyOf = (path: string): string => {
    const absolute = inWorkspace(path);
    if (!`${absolute}/`.startsWith(`${WORKSPACE}/`))
      throw new HostError("refused", `${path} is outside the workspace.`);
    return absolute.slice(WORKSPACE.length + 1);
  };
  const textOf = (path: string): string | undefined =>
    Object.hasOwn(files, keyOf(path)) ? files[keyOf(path)] : undefined;
  const readFile = (path: string): Uint8Array | undefined => {
    const text = textOf(path);
    return text === undefined ? undefined : encodeUtf8(text);
  };
  const listFolder = (path: string): string[] | undefined => {
    const prefix = keyOf(path) && `${keyOf(path)}/`;
    const inside = Object.keys(files).filter((key) => key.startsWith(prefix));
    if (prefix && inside.length === 0) return undefined;
    return [...new Set(inside.map((key) => key.slice(prefix.length).replace(/\/.*/s, "")))];
  };
  return {
    readFile,
    listFolder,
    fileInfo(path) {
      const bytes = readFile(path);
      if (bytes) return { kind: "file", size: bytes.length, modified: 0 };
      return listFolder(path) && { kind: "folder", size: 0, modified: 0 };
    },
    writeFile(path, content, append) {
      files[keyOf(path)] = (append ? (textOf(path) ?? "") : "") + decodeUtf8(content);
    },
    removeFile(path) {
      delete files[keyOf(path)];
    },
  };
}
