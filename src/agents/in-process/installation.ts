import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import * as z from "zod/mini";
import { parseObject } from "../../system/json.js";
import { commandLine, GONE } from "../setup/hook-entries.js";
import type { Client, Installation } from "../setup-rules.js";

const MARK = "// Written by `barbless install`, which replaces this file. `barbless uninstall` removes it.";
const StoredClient = z.object({
  command: z.tuple([z.string()], z.string()),
  events: z.array(z.string()),
  timeoutSeconds: z.number(),
});

/**
 * The installation for an agent that calls the default export of a module. `program` is the file in dist/ that does
 * the work, so an upgrade needs no new install. `ifGone` is an expression that shows `message`, given `host`.
 */
export function pluginFile({ file, program, ifGone }: Record<"file" | "program" | "ifGone", string>): Installation {
  return {
    file,
    faultIn: (text) => (text.trim() === "" || text.includes(MARK) ? undefined : "Barbless did not write it"),
    add: (_, client) => stubFor(client, program, ifGone),
    remove: (text) => (text.includes(MARK) ? "" : text),
    isLeftover: (text) => text === "",
    eventsIn: (text) => [...(clientIn(text)?.events ?? [])],
    placedIn(text) {
      const client = clientIn(text);
      if (!client) return [];
      const shared = { command: commandLine(client), handler: { timeout: client.timeoutSeconds }, group: 0, index: 0 };
      return client.events.map((event) => ({ event, ...shared }));
    },
    obstacleIn: () => undefined,
    turnsHooksOff: () => false,
  };
}

function stubFor(client: Client, program: string, ifGone: string): string {
  const urlOf = (name: string): string =>
    JSON.stringify(pathToFileURL(join(dirname(client.command[0]), "../dist", name)).href);
  return `${MARK}
const client = ${JSON.stringify(client)};

export default async function barbless(host) {
  try {
    const { connect } = await import(${urlOf("plugin-client.js")});
    const { plugin } = await import(${urlOf(program)});
    return plugin(host, connect(client));
  } catch {
    const message = ${JSON.stringify(GONE)};
    console.error(message);
    ${ifGone};
    return {};
  }
}
`;
}

function clientIn(text: string): Client | undefined {
  return StoredClient.safeParse(parseObject(/^const client = ([^\n]*);\r?$/m.exec(text)?.[1] ?? "")).data;
}
