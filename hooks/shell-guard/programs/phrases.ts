// What many rules say alike.
export const DELETES = "would delete something that the project's files can't bring back";
export const CHECK = "Tell the user what would go, and let them decide";
export const PREVIEW = "See what would go with --dry-run";
export const BACK_UP = "Take a backup first, and check which server this is";
export const BY_HAND = "Give the user the command to run";
export const FORWARD = "Write a new migration that goes forward, or take a dump first";
