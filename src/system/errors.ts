/** A fault in what Barbless was given. Its message is whole, for the user: the file, the place and the cure. */
export class InputError extends Error {
  override name = "InputError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The code of a failed system call, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** An error's cause, to stand in brackets in a sentence. */
export function causeOf(error: unknown): string {
  return codeOf(error) ?? messageOf(error);
}

/** The result, or `undefined` in place of any error. */
export function attempt<Result>(act: () => Result): Result | undefined {
  try {
    return act();
  } catch {
    return undefined;
  }
}

export function missingFiles(cause: unknown): Error {
  return new Error(
    `Barbless can't find the files that its workers run from, so no guard would run: ${messageOf(cause).split("\n")[0]}. ` +
      "Install the barbless package whole, in a node_modules beside this program or above it.",
    { cause },
  );
}
