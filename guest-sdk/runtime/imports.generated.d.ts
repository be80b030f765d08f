// Made by scripts/generate-types.js. Don't edit it: run that again.
// biome-ignore-all format: generated
// biome-ignore-all lint: generated
declare module "barbless:hook/call@1.1.0" { const functions: import("./wit.js").Imported<import("../wit.generated.js").CallInterface>; export default functions }
declare module "barbless:hook/git@1.1.0" { const functions: import("./wit.js").Imported<import("../wit.generated.js").GitInterface>; export default functions }
declare module "barbless:hook/handler@1.1.0" { const functions: import("./wit.js").Imported<import("../wit.generated.js").HandlerInterface>; export default functions }
declare module "barbless:hook/process@1.1.0" { const functions: import("./wit.js").Imported<import("../wit.generated.js").ProcessInterface>; export default functions }
declare module "barbless:hook/script@1.1.0" { const functions: import("./wit.js").Imported<import("../wit.generated.js").ScriptInterface>; export default functions }
declare module "barbless:hook/state@1.1.0" { const functions: import("./wit.js").Imported<import("../wit.generated.js").StateInterface>; export default functions }
declare module "barbless:hook/transcript@1.1.0" { const functions: import("./wit.js").Imported<import("../wit.generated.js").TranscriptInterface>; export default functions }
