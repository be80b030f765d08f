/** What `check` has to say: what is wrong, then the cure. */
export interface Remark {
  /** A mistake keeps a hook from working as its author meant. A note may be intended. */
  level: "mistake" | "note";
  message: string;
  /** The handler's field that it is about. `matcher` is the group's. */
  field?: string;
}

export interface Finding extends Omit<Remark, "field"> {
  file?: string;
  place?: string;
  line?: number;
}

export function mistake(field: string | undefined, message: string): Remark {
  return { level: "mistake", field, message };
}

export function note(field: string | undefined, message: string): Remark {
  return { level: "note", field, message };
}
