/** What the names of jco's helpers start with. */
export const HELPER_PREFIX: string = "__jcoEmbeddedRuntime$";

/**
 * Helpers of jco's that the sandbox supplies instead, each with a sign that the bindings need it. jco's `dataView` looks
 * at a memory once more when it has grown, which would make fuel depend on earlier calls, and its `utf8Size` walks a
 * string in JavaScript.
 */
const MEMORY_HELPERS = { dataView: "new DataView(new ArrayBuffer", utf8Size: "new TextEncoder" } as const;
export type MemoryHelper = keyof typeof MEMORY_HELPERS;

/** The helpers with which jco keeps track of tasks. src/sandbox/worker/no-tasks.ts says why they can give way. */
export const TASK_HELPERS = [
  "createNewCurrentImplicitThread",
  "getCurrentTask",
  "getCurrentTaskMeta",
  "setCurrentTaskMeta",
  "clearCurrentTaskMeta",
  "withCurrentTaskMeta",
  "trackHostOperation",
  "lowerImportBackwardsCompat",
  "symmetricSyncGuestCallEnter",
  "symmetricSyncGuestCallExit",
  "contextGet",
  "contextSet",
  "debugLog",
] as const;

/** Turns jco's module into the body of a function, so that the sandbox can choose which globals and helpers it sees. */
export function asFunctionBody(module: string, keepsTasks: boolean = lendsHandlesInside(module)): string {
  let source = module.replace(/^\s+/gm, "");
  const patch = (texts: string[], change: (text: string) => string): void => {
    const text = texts.find((each) => source.includes(`\n${each}`));
    if (!text) {
      throw new Error(
        `jco's output has no \`${texts[0]}\`. Install the version of jco that Barbless's package.json names`,
      );
    }
    source = source.replace(`\n${text}`, () => `\n${change(text)}`);
  };
  const withoutExport = (text: string): string => text.replace("export ", "");
  patch(["export function instantiate("], withoutExport);
  patch(["export const _util ="], withoutExport);

  // jco writes a helper only for a component that needs it.
  const giveWay = (helper: string, sign?: string): void => {
    const name = HELPER_PREFIX + helper;
    // One helper's name may be the start of another's.
    const isNamed = new RegExp(`${name.replace("$", "\\$")}\\b`).test(source);
    if (!isNamed && !(sign && source.includes(sign))) return;
    patch([`const ${name} =`, `function ${name}(`], (text) => text.replace(helper, `${helper}_replaced`));
  };
  for (const [helper, sign] of Object.entries(MEMORY_HELPERS)) giveWay(helper, sign);
  // This one rejects a promise, and so ends the worker, after a start function has called another inner component.
  for (const helper of keepsTasks ? ["clearCurrentTaskMeta"] : TASK_HELPERS) giveWay(helper);
  // In a block, so that a helper that stays hides the supplied one.
  return `"use strict";{${source}\nreturn instantiate;}`;
}

/** A task is what ends the loan of a handle from one inner component to another. */
function lendsHandlesInside(module: string): boolean {
  return /transferBorrow/i.test(module);
}
