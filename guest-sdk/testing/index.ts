export { callHook, type HookSetting } from "./call-hook.js";
export { type TestEvent, testEvents } from "./test-events.js";
