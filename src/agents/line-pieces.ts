/** In a command line: an escape, a quoted text, or a variable outside quotes. */
export const LINE_PIECE: RegExp = /\\.|"(?:\\.|[^"\\])*"|'[^']*'|\$\{\w+\}|\$\w+/gs;
