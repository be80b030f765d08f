// A typed hook's top level runs in the build, where the time, the environment and the like are not those of a call.

/** Only there while the build runs the top level. */
let noting: Set<() => boolean> | undefined;
const checks = new Set<() => boolean>();
const always = (): boolean => true;

/** The code that is running has used something that a call may find otherwise. `differs` tells, in that call. */
export function dependsOnCall(differs: () => boolean = always): void {
  noting?.add(differs);
}

export function noteDependencies<Result>(runTopLevel: () => Result): Result {
  watchDate();
  noting = checks;
  const result = runTopLevel();
  noting = undefined;
  return result;
}

/** Whether what the top level left in the build may be wrong for this call. */
export function isBuildStale(): boolean {
  if (checks.size === 0) return false;
  for (const differs of checks) if (differs()) return true;
  return false;
}

/** Has each look at the date count. */
function watchDate(): void {
  const { now } = Date;
  Date.now = () => {
    dependsOnCall();
    return now();
  };
  globalThis.Date = new Proxy(Date, {
    apply(target) {
      dependsOnCall();
      return target();
    },
    construct(target, args, newTarget) {
      if (args.length === 0) dependsOnCall();
      return Reflect.construct(target, args, newTarget);
    },
  });
  Date.prototype.constructor = Date;
}
