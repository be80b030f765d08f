import { isInside } from "../../../../patterns/paths.js";
import { describeProblem, type Problem } from "../../../config/hook.js";
import { counted } from "../../../trust/parts/wording.js";
import { findMistakes } from "../../inspection/find-mistakes.js";
import type { Inventory } from "../../inspection/inventory.js";
import { type Finding, fault, ok, warning } from "./finding.js";

/** A mistake is a fault if it keeps one of the user's own hooks from loading. The rest are for `check` to show. */
export function examineConfigs(inventory: Inventory): Finding[] {
  const { files, problems, admitted, place } = inventory;
  const isUsers = ({ file = "" }: Problem): boolean =>
    files.some((each) => each.file === file && each.owner === "user") ||
    place.project === undefined ||
    !isInside(place.project, file);
  const lost = problems.filter(isUsers);
  const findings = lost.map((problem) =>
    fault("configs", describeProblem(problem), "Correct that. `barbless check` shows each mistake."),
  );
  const own = files.find(({ source, owner }) => source === "barbless" && owner === "user");
  if (own?.data.disableAllHooks === true) {
    findings.push(fault("configs", `disableAllHooks in ${own.file} turns your guards off.`, "Take that setting out."));
  }
  const others = findMistakes(inventory).filter(({ level }) => level === "mistake").length - lost.length;
  if (others > 0) {
    const mistakes = counted(others, lost.length > 0 ? "more mistake" : "mistake");
    findings.push(warning("configs", `The configs have ${mistakes}.`, "Run `barbless check`."));
  }
  const count = admitted.filter(({ policy }) => policy.standing === "user").length;
  return findings.length > 0
    ? findings
    : [ok("configs", `No mistakes. You have ${counted(count, "hook")} of your own.`)];
}
