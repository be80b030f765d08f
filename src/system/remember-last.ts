/** `read`, which must depend on its texts alone, is spared when they are those of the last call. Don't change its result. */
export function rememberLast<Texts extends string[], Result>(
  read: (...texts: Texts) => Result,
): (...texts: Texts) => Result {
  let last: { texts: Texts; result: Result } | undefined;
  return (...texts) => {
    const isSame = last?.texts.length === texts.length && last.texts.every((text, index) => text === texts[index]);
    if (!last || !isSame) last = { texts, result: read(...texts) };
    return last.result;
  };
}
