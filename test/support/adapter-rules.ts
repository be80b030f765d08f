import { buildGuest } from "./guests.js";

/** A config whose one hook does what a word in a command, a path or a text says, beside two ready-made guards. */
export async function adapterRules() {
  const module = await buildGuest(`
    import { allow, ask, context, defineHook, deny, halt, rewrite } from "barbless/guest";
    const textOf = (tool) =>
      tool.kind === "shell" ? tool.command : tool.kind === "edit" ? JSON.stringify(tool.changes) : "";
    export default defineHook({
      preToolUse({ tool }) {
        const text = textOf(tool);
        if (text.includes("forbidden")) return deny("Not that.");
        if (text.includes("npm-risky")) return { ...rewrite("pnpm risky"), ...ask("Sure?") };
        if (text.includes("risky")) return ask("Sure?");
        if (/^npm /.test(text)) return rewrite("p" + text);
        if (text.includes("trusted")) return allow();
        if (text.includes("noted")) return context("Noted before.");
        if (text.includes("enough")) return halt("That is enough.");
        if (text.includes("draft.txt")) return rewrite({ ...tool.input, file_path: "final.txt" });
        if (tool.input.swap) return rewrite({ ...tool.input, ...JSON.parse(tool.input.swap) });
      },
      postToolUse({ tool }) {
        if (textOf(tool).includes("noted")) return context("Noted after: " + tool.result.text);
        if (textOf(tool).includes("debugger")) return deny("Remove the debugger.");
      },
      postToolUseFailure: ({ error }) => context("It failed: " + error),
    });
  `);
  const own = { matcher: "Bash|Write|Edit", hooks: [{ type: "wasm", module, grants: { allow: true, rewrite: true } }] };
  const ready = ["shell-guard", "protected-files"].map((name) => ({ type: "wasm", module: `barbless:${name}` }));
  return { hooks: { PreToolUse: [own, { hooks: ready }], PostToolUse: [own], PostToolUseFailure: [own] } };
}
