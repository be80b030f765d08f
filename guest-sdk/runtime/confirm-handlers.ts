/** The names that the build means to put in the manifest, if it isn't sure of them. */
declare const EXPECTED_HANDLERS: string | undefined;

/** An error is all that the top level can tell the build, which then goes again with the names that this gives. */
export function confirmHandlers(names: readonly string[]): void {
  if (EXPECTED_HANDLERS === undefined || EXPECTED_HANDLERS === names.join()) return;
  throw new Error(`<<handlers ${names.join()} >>`);
}
