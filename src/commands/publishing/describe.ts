import type { Grants } from "../../event/grants.js";
import { readyMadeNames, readyMadeSource } from "../../system/ready-made.js";
import { shown } from "../../trust/wording.js";
import type { Offered } from "./candidate.js";
import type { Inspection } from "./inspect.js";
import { declaredManifest, type Manifest } from "./manifest.js";

/** A label with its lines. One without lines is left out. */
export type Row = [label: string, lines: readonly string[]];

const KINDS = { typed: "a barbless:hook component", command: "a WASI command", preview1: "a WASI Preview 1 module" };

export function describeInspection(inspection: Inspection): string {
  const { manifest, kind, imports } = inspection;
  return table(manifest ? `${manifest.name} ${manifest.version}` : "This file has no manifest.", [
    ["About", manifest?.description ? [manifest.description] : []],
    ["Runs on", describeEvents(Object.entries(manifest?.events ?? {}))],
    ["Asks to", manifest ? orNothing(describeGrants(manifest.grants)) : []],
    ["Limits", describeLimits(manifest ?? {})],
    ...identityRows(inspection),
    ["Kind", [kind === "typed" && manifest ? `${KINDS.typed}, WIT ${manifest.wit}` : KINDS[kind]]],
    ["Imports", imports],
  ]);
}

export function describeReadyMade(): string {
  const names = readyMadeNames();
  const width = Math.max(...names.map(({ length }) => length));
  return [
    "These hooks come with Barbless:",
    ...names.map((name) => `  ${name.padEnd(width)}  ${declaredManifest(readyMadeSource(name)).description}`),
    "Add some with `barbless add NAME...`. `barbless add --help` shows the other sources.",
  ].join("\n");
}

export function identityRows({ sha256, size, signer }: Offered): Row[] {
  if (sha256 === undefined || size === undefined) return [["Updates", ["with Barbless"]]];
  return [
    ["Signer", [signer ?? "none: it is not signed"]],
    ["sha256", [sha256]],
    ["Size", [`${Math.ceil(size / 1024)} KiB`]],
  ];
}

/** Each value stays on its own line, so that a manifest's text can't pose as another row. */
export function table(title: string, rows: readonly Row[]): string {
  const lines = rows.flatMap(([label, values]) =>
    values.map((value, index) => `  ${(index === 0 ? label : "").padEnd(10)}${shown(value)}`),
  );
  return [shown(title), ...lines].join("\n");
}

export function describeEvents(events: readonly [event: string, matcher: string][]): string[] {
  return events.map(([event, matcher]) => (matcher === "*" || matcher === "" ? event : `${event}, for ${matcher}`));
}

export function describeLimits({ timeout, limits }: Pick<Manifest, "timeout" | "limits">): string[] {
  return [
    timeout && `${timeout} s for each event`,
    limits?.memoryMb && `${limits.memoryMb} MiB of memory`,
    limits?.fuel && `${limits.fuel} fuel`,
  ].filter((line) => typeof line === "string");
}

export function orNothing(lines: string[]): string[] {
  return lines.length > 0 ? lines : ["nothing more than any hook: see its events, block, and speak to the model"];
}

export function describeGrants(grants: Partial<Grants>): string[] {
  return [
    ...(grants.read ?? []).map((glob) => `read the files ${glob}`),
    ...(grants.write ?? []).map((glob) => `write the files ${glob}`),
    ...(grants.env ?? []).map((name) => `read the variable ${name}`),
    ...(grants.net ?? []).map((host) => `reach the host ${host}`),
    ...(grants.exec ?? []).map((command) => `run, outside the sandbox and with your rights: ${command}`),
    ...(grants.git ? ["see git's branch and status"] : []),
    ...(grants.transcript ? ["read the session's transcript"] : []),
    ...(grants.allow ? ["allow tool calls, skipping your permission prompt"] : []),
    ...(grants.rewrite ? ["rewrite a tool's input"] : []),
  ];
}
