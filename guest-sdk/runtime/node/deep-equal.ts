export function isDeepStrictEqual(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return false;
  if (Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false;
  if (a instanceof Date) return Number(a) === Number(b);
  if ((a instanceof RegExp || a instanceof Error) && String(a) !== String(b)) return false;
  if (a instanceof Map || a instanceof Set) {
    const [own, other] = [[...a], [...(b as Set<unknown>)]];
    return own.length === other.length && own.every((item) => other.some((each) => isDeepStrictEqual(item, each)));
  }
  const keys = Object.keys(a);
  const isSame = (key: string): boolean => key in b && isDeepStrictEqual(Reflect.get(a, key), Reflect.get(b, key));
  return keys.length === Object.keys(b).length && keys.every(isSame);
}
