import { PROFILES } from "../../agents/profiles.js";
import { KEPT_PLUGIN } from "../../agents/project-sources.js";
import type { Hook, Scope } from "../../config/hook.js";
import type { Received } from "../../event/event.js";
import type { Outcome } from "../../event/outcome.js";
import type { SessionStore } from "./store.js";

/** Which sub-agents and skills are running, by the events and by an embedder's word. */
export class Scopes {
  readonly #store: SessionStore;
  readonly #opened = new Set<{ scope: Scope; session?: string }>();

  constructor(store: SessionStore) {
    this.#store = store;
  }

  open(scope: Scope, session?: string): () => void {
    const opened = { scope: { ...scope }, session };
    this.#opened.add(opened);
    return () => void this.#opened.delete(opened);
  }

  isActive(hook: Hook, received: Received): boolean {
    const { scope } = hook;
    if (!scope) return true;
    const { event, payload } = received;
    for (const opened of this.#opened) {
      if ((opened.session ?? event.session.id) === event.session.id && belongsTo(hook, opened.scope)) return true;
    }
    if (scope.kind === "skill") return this.#store.read(event.session.id, factOf(scope)) !== undefined;

    // A sub-agent's hooks judge its own events only, not those of the agents that work beside it.
    const named = "subagent" in event ? event.subagent.agentType : event.session.subagent?.agentType;
    const type = named || payload.agent_type;
    if (typeof type === "string" && type !== "") return belongsTo(hook, { kind: "subagent", name: type });
    const id = subagentIdOf(received);
    return id !== undefined && this.#store.read(id, factOf(scope)) !== undefined;
  }

  /** Notes the scope that an event opens or closes. Returns a message if that could not be saved. */
  follow(received: Received, scoped: readonly Hook[], { decision }: Outcome): string | undefined {
    const { event } = received;
    if (event.kind === "subagentStart") {
      return this.#begin(event.subagent.id, { kind: "subagent", name: event.subagent.agentType }, scoped);
    }
    if (decision === "deny") return undefined;
    if (event.kind === "subagentStop") {
      for (const { scope } of scoped)
        if (scope?.kind === "subagent") this.#store.forget(event.subagent.id, factOf(scope));
      return undefined;
    }
    const name = invokedSkill(received);
    return name === undefined ? undefined : this.#begin(event.session.id, { kind: "skill", name }, scoped);
  }

  #begin(id: string, started: Scope, scoped: readonly Hook[]): string | undefined {
    const facts = new Set(
      scoped.flatMap((hook) => (hook.scope && belongsTo(hook, started) ? [factOf(hook.scope)] : [])),
    );
    return [...facts].map((fact) => this.#store.append(id, fact)).find(Boolean);
  }
}

function belongsTo({ scope, invokedAs, origin }: Hook, { kind, name }: Scope): boolean {
  // A plugin's skill is invoked as `plugin:skill`, and a command in a folder as `folder:command`.
  const isQualified =
    name.startsWith(`${KEPT_PLUGIN}:`) ||
    (kind === "skill" && (origin.pluginRoot !== undefined || origin.file?.includes("/commands/")));
  const last = isQualified ? name.slice(name.lastIndexOf(":") + 1) : name;
  return scope?.kind === kind && (scope.name === name || scope.name === last || invokedAs === last);
}

function factOf({ kind, name }: Scope): string {
  return `${kind}:${name}`;
}

/** For an event that doesn't name its sub-agent's type. */
function subagentIdOf({ event, payload }: Received): string | undefined {
  const id = "subagent" in event ? event.subagent.id : (event.session.subagent?.id ?? payload.agent_id);
  if (typeof id === "string") return id;
  return PROFILES[event.session.agent].running.session.subagents === "ownSession" ? event.session.id : undefined;
}

const SKILL_TOOLS = new Set([
  "Skill",
  ...Object.values(PROFILES).flatMap(({ protocol }) =>
    protocol.tools.flatMap(({ name, common }) => (common === "Skill" ? name : [])),
  ),
]);

/** The model invokes a skill with a tool, and the user with a slash command. */
export function invokedSkill({ event, name, payload }: Received): string | undefined {
  let skill: unknown;
  if (name === "UserPromptExpansion") skill = payload.command_name;
  else if (event.kind === "userPromptSubmit") skill = /^\s*\/(\S{1,200})/.exec(event.prompt)?.[1];
  else if (event.kind === "preToolUse" || event.kind === "postToolUse") {
    const { name: tool, input } = event.tool;
    if (SKILL_TOOLS.has(tool)) skill = input.skill ?? input.name ?? input.command;
  }
  return typeof skill === "string" ? skill.trim().replace(/^\//, "") : undefined;
}
