// Commands in the text format of components, for what toolchains seldom make.
import { parse } from "@bytecodealliance/jco";

/** Wasm text for the places where a part's code runs. Those from `echo` on are what another part can call. */
export interface Part {
  encoding?: "utf8" | "utf16";
  start?: string;
  realloc?: string;
  postReturn?: string;
  run?: string;
  /** Gets the string `$at`, `$length`, and returns it. */
  echo?: string;
  /** Gets the pollable `$handle` to keep, and returns it. */
  take?: string;
  /** Gets the pollable `$handle` on loan. Without this, the part has no such function. */
  borrow?: string;
}

const HOST = {
  log: ["$call", "log", '(param "line" string)', "(param i32 i32)"],
  config: ["$call", "config", "(result string)", "(param i32)"],
  exit: ["$script", "set-exit-code", '(param "code" u8)', "(param i32)"],
  offset: ["$script", "utc-offset", '(param "at" f64) (result s32)', "(param f64) (result i32)"],
  resolution: ["$clock", "resolution", "(result u64)", "(result i64)"],
  timer: ["$clock", "subscribe-duration", '(param "when" u64) (result (own $p))', "(param i64) (result i32)"],
  ready: ["$poll", "[method]pollable.ready", '(param "self" (borrow $p)) (result bool)', "(param i32) (result i32)"],
};
const OFFERED = {
  echo: ['(param "text" string) (result string)', "(param i32 i32 i32)"],
  take: ['(param "handle" (own $p)) (result (own $p))', "(param i32) (result i32)"],
  borrow: ['(param "handle" (borrow $p))', "(param i32)"],
};

const each = <Item>(items: Item[], text: (item: Item) => string) => items.map(text).join("\n");
const hostFunctions = (instance: string) =>
  each(
    Object.values(HOST).filter(([owner]) => owner === instance),
    ([, name, type]) => `(export "${name}" (func ${type}))`,
  );
const IMPORTS = `
  (import "wasi:io/poll@0.2.0" (instance $poll (export "pollable" (type $p (sub resource))) ${hostFunctions("$poll")}))
  (alias export $poll "pollable" (type $p))
  (import "wasi:clocks/monotonic-clock@0.2.0" (instance $clock
    (alias outer 1 $p (type $outer)) (export "pollable" (type $p (eq $outer))) ${hostFunctions("$clock")}))
  (import "barbless:hook/call@1.1.0" (instance $call ${hostFunctions("$call")}))
  (import "barbless:hook/script@1.1.0" (instance $script ${hostFunctions("$script")}))`;
const GIVE_IMPORTS = `(with "wasi:io/poll@0.2.0" (instance $poll)) (with "barbless:hook/call@1.1.0" (instance $call))
  (with "wasi:clocks/monotonic-clock@0.2.0" (instance $clock)) (with "barbless:hook/script@1.1.0" (instance $script))`;

const offeredBy = (part?: Part) => (part ? ["echo", "take", ...(part.borrow === undefined ? [] : ["borrow"])] : []);

/** The body of a component. It calls the host's functions by the keys of `HOST`, and those of `peer` as `$peer-…`. */
function definitions(part: Part, peer?: Part) {
  const options = `(memory (core memory $libc "memory")) (realloc (core func $libc "realloc"))
    string-encoding=${part.encoding ?? "utf8"}`;
  const lowered = [
    ...Object.entries(HOST).map(([id, [instance, name, , core]]) => [id, `(func ${instance} "${name}")`, core]),
    ...offeredBy(peer).map((name) => [`peer-${name}`, `(func $peer "${name}")`, OFFERED[name][1]]),
  ];
  return `
    (core module $Libc
      (memory (export "memory") 1)
      (table (export "table") 1 funcref)
      (global $heap (mut i32) (i32.const 4096))
      (func (export "realloc") (param $old i32) (param $had i32) (param i32) (param $size i32) (result i32)
        (call_indirect (i32.const 0))
        (memory.copy (global.get $heap) (local.get $old) (local.get $had))
        (global.get $heap)
        (global.set $heap (i32.and (i32.add (global.get $heap) (i32.add (local.get $size) (i32.const 8))) (i32.const -8)))))
    (core instance $libc (instantiate $Libc))
    ${each(lowered, ([id, func]) => `(core func $${id} (canon lower ${func} ${options}))`)}
    (core func $drop (canon resource.drop $p))
    (core module $Main
      (import "libc" "memory" (memory 1))
      (import "libc" "table" (table 1 funcref))
      ${each([...lowered, ["drop", "", "(param i32)"]], ([id, , core]) => `(import "all" "${id}" (func $${id} ${core}))`)}
      (elem (i32.const 0) $in-realloc)
      (func $in-realloc ${part.realloc ?? ""})
      (func $log-result (call $log (i32.load (i32.const 0)) (i32.load (i32.const 4))))
      (func $start ${part.start ?? ""})
      (start $start)
      (func (export "after") (param i32) ${part.postReturn ?? ""})
      (func (export "run") (result i32) (local $handle i32) ${part.run ?? ""} (i32.const 0))
      (func (export "echo") (param $at i32) (param $length i32) (result i32) ${part.echo ?? ""}
        (i32.store (i32.const 8) (local.get $at)) (i32.store (i32.const 12) (local.get $length)) (i32.const 8))
      (func (export "take") (param $handle i32) (result i32) ${part.take ?? ""} (local.get $handle))
      (func (export "borrow") (param $handle i32) ${part.borrow ?? ""}))
    (core instance $main (instantiate $Main (with "libc" (instance $libc))
      (with "all" (instance ${each([...lowered, ["drop"]], ([id]) => `(export "${id}" (func $${id}))`)}))))
    (func $run (result (result)) (canon lift (core func $main "run") (post-return (core func $main "after"))))
    (func $echo ${OFFERED.echo[0]} (canon lift (core func $main "echo") ${options} (post-return (core func $main "after"))))
    (func $take ${OFFERED.take[0]} (canon lift (core func $main "take")))
    (func $borrow ${OFFERED.borrow[0]} (canon lift (core func $main "borrow")))`;
}

/** A command of one part, or of several inner components. The first is run, and each has the next for its peer. */
export function command(...parts: Part[]) {
  const inner = (part: Part, index: number) => {
    const peer = parts[index + 1];
    const peerType = each(offeredBy(peer), (name) => `(export "${name}" (func ${OFFERED[name][0]}))`);
    return `
      (component $Part${index} ${IMPORTS}
        ${peer ? `(import "peer" (instance $peer ${peerType}))` : ""}
        ${definitions(part, peer)}
        ${each(["run", ...offeredBy(part)], (name) => `(export "${name}" (func $${name}))`)})
      (instance $part${index} (instantiate $Part${index} ${GIVE_IMPORTS}
        ${peer ? `(with "peer" (instance $part${index + 1}))` : ""}))`;
  };
  const body =
    parts.length === 1
      ? definitions(parts[0])
      : `${parts.map(inner).reverse().join("")} (alias export $part0 "run" (func $run))`;
  return parse(`(component ${IMPORTS} ${body}
    (instance $command (export "run" (func $run)))
    (export "wasi:cli/run@0.2.0" (instance $command)))`);
}
