/** Something in a project, other than a hook, for a person to judge. Each text is one line that is safe to print. */
export interface PartReview {
  /** Its kind, such as "MCP server". */
  what: string;
  /** Its file, and its place there. */
  where: string;
  /** Empty if it is a whole file, or may be a secret. */
  value: string;
  /** The scripts whose content the approval covers. */
  files: string[];
  status: "new" | "changed" | "unchanged" | "unreadable";
  /** Why it can't be approved, or what an approval will not do. */
  why?: string;
}
