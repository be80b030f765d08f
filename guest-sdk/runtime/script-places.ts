/** What the host tells a script that was a command, as JSON in the variable `BARBLESS_PLACES`. It grants nothing. */
export interface ScriptPlaces {
  /** The user's folders that it has private ones in place of, the innermost first. */
  own: [name: string, folder: string][];
  /** The workspace, under each of its names. */
  workspaces: string[];
  /** Whether a change that it may not make there goes to a private copy. */
  holdsWrites?: boolean;
}
