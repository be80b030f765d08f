// componentize-qjs gives each WIT interface as a module. Those of wit/ are in imports.generated.d.ts.
declare module "wasi:*";

// Libraries without types of their own.
declare module "@ungap/structured-clone";
declare module "events/events.js";
declare module "path-browserify";
declare module "punycode/punycode.es6.js";
declare module "whatwg-url/*";
declare module "readable-stream";
declare module "readable-stream/*";
