import { plainText } from "../system/plain-text.js";

export function printJson(value: unknown): void {
  console.log(plainText(JSON.stringify(value, null, 2)));
}
