// The engine has no locale data. This formats as Node does for en-US, and reports what it can't do.
import { missing } from "../node/missing.js";

type Options = Record<string, string | number | boolean | undefined>;
type Locales = string | string[] | undefined;

const MONTHS = "January February March April May June July August September October November December".split(" ");
const DAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");
const DATE: Options = { year: "numeric", month: "numeric", day: "numeric" };
const TIME: Options = { hour: "numeric", minute: "numeric", second: "numeric" };

/** Scripts ask for these to get a plain, sortable date. Only their default forms are known. */
const NUMERIC_LOCALES = /^(en-CA|en-GB|sv|sv-SE)$/;
const DATE_OPTIONS = /^(weekday|year|month|day|hour|minute|second|hour12|timeZone)$/;
const NUMBER_OPTIONS = /^((min|max)imumFractionDigits|useGrouping|style|currency)$/;

const intl = {
  DateTimeFormat: formatter((date = Date.now(), locales, options) =>
    formatDate(new Date(date as number), locales, options, DATE),
  ),
  NumberFormat: formatter((value, locales, options) => formatNumber(value as number, locales, options)),
  Collator: function Collator(_locales?: Locales, options?: Options) {
    return { compare: (a: string, b: string) => compareTexts(a, b, options) };
  },
};

Object.setPrototypeOf(
  intl,
  new Proxy(
    {},
    {
      get: (plain, name) =>
        /^[A-Z]/.test(String(name)) ? void missing(`Intl.${String(name)}`) : Reflect.get(plain, name),
    },
  ),
);

export { intl as Intl };

const dateMethod = (defaults: Options) =>
  function (this: Date, locales?: Locales, options?: Options): string {
    return formatDate(this, locales, options, defaults);
  };

Object.assign(Date.prototype, {
  toLocaleString: dateMethod({ ...DATE, ...TIME }),
  toLocaleDateString: dateMethod(DATE),
  toLocaleTimeString: dateMethod(TIME),
});
Number.prototype.toLocaleString = function (this: number, locales?: unknown, options?: object): string {
  return formatNumber(Number(this), locales as Locales, options as Options);
};
String.prototype.localeCompare = function (this: string, other: string, _locales?: unknown, options?: object): number {
  return compareTexts(String(this), String(other), options as Options);
};

function formatter(format: (value: unknown, locales: Locales, options?: Options) => string) {
  return function Formatter(locales?: Locales, options?: Options) {
    return {
      format: (value?: unknown) => format(value, locales, options),
      resolvedOptions: () => missing("the name of the time zone") && { locale: "en-US", timeZone: "UTC" },
      formatToParts() {
        throw missing("Intl's formatToParts");
      },
    };
  };
}

function reportUnknown(locales: Locales, options: Options, known: RegExp): void {
  const [locale = "en"] = [locales ?? []].flat();
  if (!/^(en|en-US|default)$/.test(locale)) missing(`the locale ${locale}`);
  for (const name of Object.keys(options)) if (!known.test(name)) missing(`Intl's option ${name}`);
}

function formatDate(date: Date, locales: Locales, given: Options = {}, defaults: Options): string {
  if (Number.isNaN(date.getTime())) return "Invalid Date";
  const hasDate = Boolean(given.weekday ?? given.year ?? given.month ?? given.day);
  const hasTime = Boolean(given.hour ?? given.minute ?? given.second);
  const isChosen = (hasDate && "year" in defaults) || (hasTime && "hour" in defaults);
  const options = isChosen ? given : { ...defaults, ...given };
  const isNumeric =
    !hasDate && !hasTime && NUMERIC_LOCALES.test(`${locales}`) && (locales !== "en-CA" || !options.hour);
  reportUnknown(isNumeric ? undefined : locales, given, DATE_OPTIONS);
  if (given.timeZone && given.timeZone !== "UTC") missing(`the time zone ${given.timeZone}`);
  const local = new Date(date.getTime() - (given.timeZone ? 0 : date.getTimezoneOffset() * 60_000));

  if (isNumeric) {
    const [day = "", time = ""] = local.toISOString().split(/[T.]/);
    const parts = [
      options.year && (locales === "en-GB" ? day.split("-").reverse().join("/") : day),
      options.hour && time,
    ];
    return parts.filter(Boolean).join(locales === "en-GB" ? ", " : " ");
  }
  const joint = options.month === "long" ? " at " : options.month || options.day || options.year ? ", " : " ";
  return [datePart(local, options), timePart(local, options)].filter(Boolean).join(joint);
}

function datePart(date: Date, { weekday, year, month, day }: Options): string {
  const named = (name = "", width: unknown): string =>
    name.slice(0, width === "long" ? undefined : width === "short" ? 3 : 1);
  const digits = (value: number, width: unknown) => width && (width === "2-digit" ? `0${value}`.slice(-2) : `${value}`);
  const joined = (joint: string, ...parts: unknown[]): string => parts.filter(Boolean).join(joint);
  const [dayText, yearText] = [digits(date.getUTCDate(), day), digits(date.getUTCFullYear(), year)];
  const text = /long|short|narrow/.test(`${month}`)
    ? joined(day ? ", " : " ", joined(" ", named(MONTHS[date.getUTCMonth()], month), dayText), yearText)
    : joined("/", digits(date.getUTCMonth() + 1, month), dayText, yearText);
  return joined(", ", weekday && named(DAYS[date.getUTCDay()], weekday), text);
}

function timePart(date: Date, { hour, minute, second, hour12 = true }: Options): string {
  const two = (value: number): string => `0${value}`.slice(-2);
  const hours = hour12 ? date.getUTCHours() % 12 || 12 : date.getUTCHours() || 24;
  const hourText = hour && (hour === "2-digit" || !hour12 ? two(hours) : `${hours}`);
  const text = [hourText, minute && two(date.getUTCMinutes()), second && two(date.getUTCSeconds())].filter(Boolean);
  return text.join(":") + (hour && hour12 ? (date.getUTCHours() < 12 ? " AM" : " PM") : "");
}

function formatNumber(value: number, locales: Locales, options: Options = {}): string {
  reportUnknown(locales, options, NUMBER_OPTIONS);
  const { style = "decimal", currency, useGrouping = true } = options;
  if (style === "unit" || (style === "currency" && currency !== "USD")) missing(`numbers in ${currency ?? "units"}`);
  if (!Number.isFinite(value)) return String(value).replace("Infinity", "∞");
  const usual = style === "currency" ? 2 : 0;
  const least = Number(
    options.minimumFractionDigits ?? Math.min(usual, Number(options.maximumFractionDigits ?? usual)),
  );
  const most = Number(options.maximumFractionDigits ?? Math.max(least, style === "decimal" ? 3 : usual));
  const [whole = "", fraction = ""] = Math.abs(style === "percent" ? value * 100 : value)
    .toFixed(most)
    .split(".");
  const kept = fraction.replace(/0+$/, "").padEnd(least, "0");
  const text = (useGrouping ? whole.replace(/\B(?=(\d{3})+$)/g, ",") : whole) + (kept && `.${kept}`);
  return `${value < 0 ? "-" : ""}${style === "currency" ? "$" : ""}${text}${style === "percent" ? "%" : ""}`;
}

/** Unicode's order for what comes before digits and letters. */
const PUNCTUATION = "\t\n _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";

function compareTexts(a: string, b: string, { numeric, sensitivity = "variant" }: Options = {}): number {
  const letters = (text: string): string =>
    (numeric ? text.replace(/\d+/g, (digits) => digits.padStart(20, "0")) : text)
      .normalize("NFD")
      .toLowerCase()
      .replace(/[\t\n -/:-@[-`{-~]/g, (mark) => String.fromCharCode(PUNCTUATION.indexOf(mark)));
  const bare = (text: string): string => text.replace(/[\u0300-\u036f]/g, "");
  const order = (x: string, y: string): number => Number(x > y) - Number(x < y);
  const [first, second] = [letters(a), letters(b)];
  const byAccent = sensitivity === "variant" || sensitivity === "accent" ? order(first, second) : 0;
  // Small letters come before capitals.
  const byCase = sensitivity === "variant" ? order(b.normalize("NFD"), a.normalize("NFD")) : 0;
  return order(bare(first), bare(second)) || byAccent || byCase;
}
