import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { forEachEditedFile, matchSubjects, payloadFor } from "../../src/agents/index.js";
import { readPatch, writePatch } from "../../src/agents/tools/patch.js";
import { seeded } from "../support/fuzz.js";
import { afterShell, CWD, patchCall, patchOf, read, shellCall, toolEvent } from "./events.js";

const SEVERAL = [
  ...["*** Add File: new.txt", "+one", "+*** Delete File: quoted"],
  ...["*** Update File: src/a.js", "@@ function f", " context", "-a", "+b", " more", "+c", "*** End of File"],
  "*** Delete File: old.txt",
  ...["*** Update File: from.txt", "*** Move to: ../to.txt", "@@", "-x", "+y"],
];

test("a patch lists each kind of change, without its context", () => {
  expect(read(patchCall(...SEVERAL)).event.tool.changes).toEqual([
    { kind: "create", path: `${CWD}/new.txt`, newText: "one\n*** Delete File: quoted\n" },
    { kind: "update", path: `${CWD}/src/a.js`, oldText: "a", newText: "b" },
    { kind: "update", path: `${CWD}/src/a.js`, newText: "c" },
    { kind: "delete", path: `${CWD}/old.txt`, newText: "" },
    { kind: "move", path: `${CWD}/from.txt`, movedTo: "/home/dev/to.txt", oldText: "x", newText: "y" },
  ]);
});

test.each([
  ["CRLF", patchOf("*** Add File: .env", "+x").replaceAll("\n", "\r\n")],
  ["blanks around a header", patchOf(" \t*** Add File: .env \u0085", "+x")],
  ["a here-document around it", `<<'EOF'\n${patchOf("*** Add File: .env", "+x")}EOF\n`],
  ["no end", "*** Begin Patch\n*** Add File: .env\n+x"],
])("a patch with %s is read all the same", (_, text) => {
  expect(readPatch(text, "/p")).toEqual([{ kind: "create", path: "/p/.env", newText: "x\n" }]);
});

test("a context line that looks like a header can't move a change to another file", () => {
  const changes = readPatch(patchOf("*** Update File: guarded", "@@", " *** Update File: other", "+evil"), "/p");
  expect(changes).toContainEqual({ kind: "update", path: "/p/guarded", newText: "evil" });
  expect(changes).toContainEqual({ kind: "update", path: "/p/other", newText: "evil" });
});

test("no text in a file becomes a header of the patch that a Codex hook gets", () => {
  const line = fc.constantFrom("*** Delete File: x", "*** End Patch", "@@", "+", "-a", " ", "", "text");
  const check = (lines) => {
    const changes = [{ kind: "create", path: "/p/a", newText: `${lines.join("\n")}\n` }];
    expect(readPatch(writePatch(changes), "/")).toEqual(changes);
  };
  fc.assert(fc.property(fc.array(line), check), seeded(200));
});

describe("a patch through Codex's shell", () => {
  const patch = patchOf("*** Add File: a", "+one");

  test.each([
    [`apply_patch <<'EOF'\n${patch}EOF\n`, "a"],
    [`applypatch <<PATCH\n${patch}PATCH`, "a"],
    [`apply_patch '${patch}'`, "a"],
    [`cd "my src" && apply_patch <<"EOF"\n${patch}EOF`, "my src/a"],
  ])("%j is an edit", (command, path) => {
    const received = read(shellCall("codex", command));
    expect(received.event.tool).toMatchObject({
      kind: "edit",
      changes: [{ path: `${CWD}/${path}`, newText: "one\n" }],
    });
    expect(matchSubjects("claude", received)).toEqual(["Bash", "Write"]);
    expect(matchSubjects("codex", received)).toEqual(["Bash"]);
  });

  test.each([
    `apply_patch <<'EOF'\n${patch}EOF\nrm -rf x`,
    `apply_patch <<'EOF'\n${patch}EOF\nrm -rf x\nEOF`,
    `apply_patch <<'EOF'; rm -rf x\n${patch}EOF`,
    `apply_patch <<EOF\n${patch}$(rm -rf x)\nEOF`,
    `apply_patch <<EOF\n${patch}EO\\\nF\nrm -rf x\nEOF`,
    `apply_patch "${patch}\`rm -rf x\`"`,
    `apply_patch '${patch}'; rm -rf 'x'`,
    `cd $(rm -rf x) && apply_patch <<'EOF'\n${patch}EOF`,
    `rm -rf x && apply_patch <<'EOF'\n${patch}EOF`,
  ])("%j stays a command", (command) => {
    expect(read(shellCall("codex", command)).event.tool).toMatchObject({ kind: "shell", command });
  });

  test("under another agent it is just some program", () => {
    expect(read(shellCall("claude", `apply_patch '${patch}'`)).event.tool.kind).toBe("shell");
  });
});

describe("a classic hook on a patch of several files", () => {
  async function runs(dialect, event, verdictFor = (_path) => ({ decision: "pass" })) {
    const seen = [];
    const result = await forEachEditedFile(dialect, read(event), async (part) => {
      const { tool_name, tool_input } = JSON.parse(payloadFor(dialect, part));
      seen.push([tool_name, tool_input]);
      return { status: "ok", verdict: verdictFor(tool_input.file_path) };
    });
    return { seen, ...result };
  }

  test("sees each file as an edit of its own", async () => {
    expect((await runs("claude", patchCall(...SEVERAL))).seen).toEqual([
      ["Write", { file_path: `${CWD}/new.txt`, content: "one\n*** Delete File: quoted\n" }],
      ["Edit", { file_path: `${CWD}/src/a.js`, old_string: "a", new_string: "b\nc" }],
      ["Write", { file_path: `${CWD}/old.txt`, content: "" }],
      ["Write", { file_path: `${CWD}/from.txt`, content: "" }],
      ["Edit", { file_path: "/home/dev/to.txt", old_string: "x", new_string: "y" }],
    ]);
    expect((await runs("codex", patchCall(...SEVERAL))).seen).toHaveLength(1);
  });

  test("afterwards sees only the files that are there", async () => {
    const { seen } = await runs(
      "gemini",
      toolEvent("codex", "apply_patch", { command: patchOf(...SEVERAL) }, afterShell("codex")),
    );
    expect(seen.map(([name, input]) => `${name} ${input.file_path}`)).toEqual([
      `write_file ${CWD}/new.txt`,
      `replace ${CWD}/src/a.js`,
      "replace /home/dev/to.txt",
    ]);
  });

  test.each([
    [{ decision: "deny", reason: "No." }, "ok", "deny"],
    [{ decision: "ask" }, "ok", "ask"],
    [{ decision: "pass" }, "ok", "pass"],
    [{ decision: "allow" }, "ok", "allow"],
    [{ decision: "allow", updatedInput: {} }, "failed", "pass"],
  ])("that allows all files but says %j of one is %s with %s", async (verdict, status, decision) => {
    const verdictFor = (path) => (path.endsWith("old.txt") ? verdict : { decision: "allow" });
    expect(await runs("claude", patchCall(...SEVERAL), verdictFor)).toMatchObject({ status, verdict: { decision } });
  });
});
