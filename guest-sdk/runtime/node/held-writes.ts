// An unapproved script may change nothing in the project, yet many log or count there before they judge. What the host
// refuses, and has told the user of, goes to a private copy, which the script then takes for the file.
import { perCall } from "../call.js";
import { normalized } from "../computed-imports.js";
import { scriptPlaces } from "../environment.js";
import {
  type Change,
  entriesOf,
  fileHooks,
  makeFolders,
  millisecondsOf,
  parentOf,
  readWhole,
  type Stat,
  stat,
  unlessAbsent,
  writeWhole,
} from "../filesystem.js";
import { HELD, ownFolderOf, placed } from "./own-folders.js";

const layer = perCall("Files", () => ({ isUsed: look(HELD) !== undefined, isOff: false }));

function look(path: string): Stat | undefined {
  return unlessAbsent(() => stat(path));
}

function copyOf(path: string): string | undefined {
  const places = scriptPlaces();
  if (!places.holdsWrites || path.startsWith(HELD)) return undefined;
  const whole = normalized(path, "/");
  const root = places.workspaces.find((each) => `${whole}/`.startsWith(`${each}/`));
  return root === undefined || layer().isOff ? undefined : HELD + whole.slice(root.length);
}

function really<Result>(operate: () => Result): Result {
  layer().isOff = true;
  try {
    return operate();
  } finally {
    layer().isOff = false;
  }
}

/** A copy never hides a real folder, nor a real file that is newer. */
function heldAt(path: string): string | undefined {
  const copy = copyOf(path);
  const held = copy && layer().isUsed && look(copy);
  if (!held) return undefined;
  const real = really(() => look(path));
  if (!real) return copy;
  const changed = ({ dataModificationTimestamp }: Stat): number => millisecondsOf(dataModificationTimestamp);
  return real.type !== "directory" && held.type !== "directory" && changed(real) <= changed(held) ? copy : undefined;
}

function hold(path: string, change: Change): string | undefined {
  const copy = copyOf(path);
  if (!copy) return undefined;
  // Fails as the real change would.
  stat(parentOf(path));
  makeFolders(parentOf(copy));
  layer().isUsed = true;
  const content = change === "edit" && !heldAt(path) && really(() => unlessAbsent(() => readWhole(path)));
  if (content) writeWhole(copy, content, { write: true, create: true, truncate: true });
  return copy;
}

/** Where to try again a change that found nothing at its path. */
function mend(path: string): string | undefined {
  const own = ownFolderOf(path);
  if (!own) return heldAt(path);
  const folder = parentOf(placed(path));
  // Scripts take such as `~/.claude` for granted. The look at any other folder tells the user, if they have it.
  return /^\/\.\w+$/.test(folder.slice(own[1].length)) ? makeFolders(folder) && path : void look(folder);
}

function heldEntries(path: string): ReturnType<typeof entriesOf> {
  const copy = copyOf(path);
  return (copy && layer().isUsed && unlessAbsent(() => entriesOf(copy))) || [];
}

Object.assign(fileHooks, { heldAt, hold, mend, heldEntries });
