import type { ConfigFile } from "../../config/files/config-file.js";
import type { Hook, Problem } from "../../config/hook.js";
import { refusedPatterns } from "../../config/matching/untrusted-patterns.js";
import { type DiscoveryOptions, locate, type Place } from "../../config/place.js";
import { type LoadedHooks, loadHooks } from "../../engine/load-hooks.js";
import type { AdmittedHook } from "../../trust/admit.js";

/** One declared handler, and what becomes of it. */
export interface Item {
  /** As its config has it. */
  hook: Hook;
  /** As the trust rules let it run; absent if no event selects it. */
  admitted?: AdmittedHook;
  /** Why it will not run. */
  whyNot?: string;
  file: ConfigFile;
}

/** All that a dispatch in this place would load, and all that it would leave out. */
export interface Inventory {
  place: Place;
  /** In config order, within each file. */
  items: Item[];
  /** What a dispatch selects from, in its order. */
  admitted: AdmittedHook[];
  files: ConfigFile[];
  problems: Problem[];
  mends: Problem[];
  loaded: LoadedHooks;
}

export async function takeInventory(options: DiscoveryOptions): Promise<Inventory> {
  const place = locate(options);
  const loaded = await loadHooks(place, options);
  const { hooks: admitted, declared, inactive, problems, mends, files } = loaded;
  const refused = refusedPatterns(admitted);
  const byOrigin = new Map(admitted.map((hook) => [hook.origin, hook]));

  const judged = declared.map((hook) => {
    const each = byOrigin.get(hook.origin);
    const unsupported = hook.handler.type === "unsupported" ? hook.handler.why : undefined;
    return { hook, admitted: each, whyNot: unsupported ?? each?.skipped ?? (each && refused.get(each)) };
  });
  const all = [...judged, ...inactive.map(({ hook, why }) => ({ hook, whyNot: why }))];
  const items = files.flatMap((file) =>
    all
      .filter(({ hook }) => hook.origin.file === file.file && hook.origin.owner === file.owner)
      .map((item) => ({ ...item, file }))
      .sort((a, b) => orderIn(file, a.hook, b.hook)),
  );
  return { place, items, admitted, files, problems, mends, loaded };
}

function orderIn({ data }: ConfigFile, { origin: a }: Hook, { origin: b }: Hook): number {
  const events = Object.keys(data.hooks ?? {});
  const rank = (place: string): number => events.findIndex((event) => place.startsWith(`hooks.${event}[`));
  return rank(a.place) - rank(b.place) || a.place.localeCompare(b.place, "en", { numeric: true });
}
