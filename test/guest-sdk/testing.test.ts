import {
  callHook,
  context,
  defineHook,
  deny,
  env,
  exec,
  files,
  git,
  state,
  testEvents,
  transcript,
} from "barbless/guest";
import { expect, test } from "vitest";

test("a hook gets a typed event, and no answer is a pass", async () => {
  const hook = defineHook({
    postToolUse: ({ tool, session, config }) =>
      deny(JSON.stringify([tool.changes, tool.result.text, session.agent, config])),
  });
  const edit = testEvents.edit("src/../a.ts", "one", "two");
  expect(await callHook(hook, edit)).toEqual({ decision: "pass" });
  const { reason } = await callHook(hook, testEvents.after(edit, "done"), {
    config: { a: 1 },
    session: { agent: "grok" },
  });
  const change = { kind: "update", path: "/workspace/a.ts", oldText: "one", newText: "two" };
  expect(JSON.parse(reason)).toEqual([[change], "done", "grok", { a: 1 }]);
});

test("the setting stands in for the host, and takes the hook's writes", async () => {
  const hook = defineHook({
    stop() {
      files.append("/workspace/src/a", "2");
      files.remove("old");
      state.update("count", (count) => count + 1);
      const facts = [
        files.list("."),
        files.info("src").kind,
        files.read("none"),
        git.branch(),
        env("CI"),
        env("toString"),
      ];
      return context(JSON.stringify([...facts, exec("echo", ["hi"]).stdout, transcript.tail(5)]));
    },
  });
  const setting = {
    files: { "src/a": "1", old: "" },
    state: { count: 1 },
    git: { branch: "main" },
    env: { CI: "1" },
    exec: ({ args }) => ({ stdout: args[0] }),
    transcript: "one\ntwo\n",
  };
  const verdict = await callHook(hook, testEvents.stop(), setting);
  expect(JSON.parse(verdict.context)).toEqual([["src"], "folder", null, "main", "1", null, "hi", "two\n"]);
  expect([setting.files, setting.state]).toEqual([{ "src/a": "12" }, { count: 2 }]);
});

test("what is not given is refused, and calls made at once keep their own settings", async () => {
  const hook = defineHook({
    async stop() {
      await new Promise((resolve) => setTimeout(resolve));
      return context(git.branch());
    },
  });
  const settings = [{ git: { branch: "a" } }, {}, { git: { branch: "b" } }];
  expect(await Promise.allSettled(settings.map((each) => callHook(hook, testEvents.stop(), each)))).toMatchObject([
    { value: { context: "a" } },
    { reason: { kind: "refused" } },
    { value: { context: "b" } },
  ]);
});
