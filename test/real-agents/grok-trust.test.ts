// Where Barbless and Grok differ on a folder's trust, its hooks run twice or not at all.
import { join } from "node:path";
import { expect, test } from "vitest";
import { nativeHooks } from "../../src/agents/setup/index.js";
import { arrange, TRUST_CASES } from "../agents/grok-trust-cases.js";
import { commandHook } from "../server/server-world.js";
import { hooksOn, writeFile } from "../support/world.js";
import { agentWorld } from "./driver.js";

test.for(TRUST_CASES)(
  "Barbless knows what follows in Grok from trusting %s",
  async ([, opened, file, runs], context) => {
    const world = await agentWorld(context, "grok");
    arrange(world, file);
    const project = join(world.root, opened);
    const canary = commandHook(`touch ${world.project}/canary`);
    writeFile(join(project, ".grok/hooks/theirs.json"), hooksOn("PreToolUse", [canary]));

    await world.session([world.shell("ls")], ["grok", "--cwd", project, ...world.args]);
    expect(world.filesLike("canary")).toHaveLength(runs ? 1 : 0);
    expect(nativeHooks("grok", { project, env: world.env }).includesProject).toBe(runs);
  },
);
