import { createInterface } from "node:readline";

/** Asks a question on stdin. Anything but a yes, the end of the input too, is a no. */
export async function confirm(question: string): Promise<boolean> {
  const lines = createInterface({ input: process.stdin, terminal: false });
  process.stdout.write(`${question} [y/N] `);
  const { value = "" } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (!process.stdin.isTTY) process.stdout.write("\n");
  return /^y(es)?$/i.test(value.trim());
}
