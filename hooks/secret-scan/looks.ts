// Tells a value that a machine drew from one that a person typed.

/** Each letter, and then those that often follow it in English words and in programs' names. */
const USUAL_PAIRS =
  "abcdfgiklmnprstuvwxy baeilorsuy cacehiklortuy dabdeilorsuy eabcdefgilmnpqrstvwxy faefilortuy gaeghilnorsu " +
  "haeiortu iabcdefgklmnoprstvxz jaeosu kaeins ladefilostuy mabeimopsuy nacdefgiklnopstuvy oabcdfgiklmnoprstuvwx " +
  "paehiloprstu qu racdegikmnoprstuvy sacehiklopstuwy tacehilmoprstuy uabcdegilmnprst vaeio waehinors xaceipt " +
  "yeimnopst zaeio";

const ODD_LETTERS = USUAL_PAIRS.split(" ").map((row) => `${row[0]}(?=[a-z])(?![${row.slice(1)}])`);
const ODD_PAIR = new RegExp(String.raw`\d(?=[a-z])|[a-z](?=\d)|${ODD_LETTERS.join("|")}`, "g");
const PAIR = /[a-z](?=[a-z\d])|\d(?=[a-z])/g;
/** The start of a word in `camelCase`, which pairs with nothing before it. */
const HUMP = /(?=[A-Z][a-z]{3})/g;
const ODD_CASE = /[a-z][A-Z]/g;

/** The last is the subject of the JSON Web Token that every tutorial shows. */
const PLACEHOLDER =
  /example|your[_-]|placeholder|redacted|change[_-]?me|x{6}|0{8}|^%|^(?:my|the)?[_-]?(?:pass|secret)|eyJzdWIiOiIxMjM0NTY3ODkw/i;
/** A guess needs better grounds than a vendor's prefix does, so more counts against it. */
const MADE_UP =
  /dummy|fake|sample|test|mock|p[a@][s$]{2}w[o0]?rd|s[e3]cr[e3]t|123456|654321|abcdef|abc123|a1b2c3|1a2b3c|qwerty|deadbeef|(.)\1{5}|\*{3}|\.{3}|…/i;
const TEMPLATE = /\$[{(]|\{\{|<%|%\(|#\{|^[$%<{[]\w[\w.-]*[>}\]%]?$/;

export function isPlaceholder(value: string): boolean {
  return PLACEHOLDER.test(value.slice(0, 999));
}

/** Such as `my-deploy-token-goes-here`. */
export function isWords(value: string): boolean {
  const { pairs, odd } = pairsIn(value);
  return pairs >= 8 && odd / pairs < 0.15;
}

export function looksRandom(value: string): boolean {
  if (isPlaceholder(value) || MADE_UP.test(value) || TEMPLATE.test(value)) return false;
  const { pairs, odd } = pairsIn(value);
  // The fewer there are, the likelier a name is to have that share of odd ones by chance.
  return odd >= 3 && odd / pairs >= (pairs < 12 ? 0.5 : 0.36);
}

/** Neighbours that are not both digits, and those of them that words seldom have: about two in three, by chance. */
function pairsIn(value: string): { pairs: number; odd: number } {
  const parted = value.slice(0, 64).replace(HUMP, " ");
  const folded = parted.toLowerCase();
  const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  return { pairs: count(folded, PAIR), odd: count(folded, ODD_PAIR) + count(parted, ODD_CASE) / 2 };
}
