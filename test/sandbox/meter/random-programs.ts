import binaryen from "binaryen";
import fc from "fast-check";

const FUNCTIONS = 4;
const small = fc.integer({ min: 0, max: 5 });

/** Syntax trees of programs. With `endless`, they may also loop and recurse without a bound. */
export function programs(endless: boolean) {
  const { statement } = fc.letrec((tie) => {
    const value = tie("value");
    const block = fc.array(tie("statement"), { maxLength: 3 });
    const node = (name: string, ...parts) => fc.tuple(fc.constant(name), ...parts);
    return {
      value: fc.oneof(
        { maxDepth: 3 },
        node("const", fc.integer()),
        node("local"),
        node("global"),
        node("size"),
        node("load", value),
        node("binary", fc.constantFrom("add", "mul", "xor", "rotl", "div_u"), value, value),
        node("lane", value),
        node("call", small, value),
        node("indirect", small, value),
      ),
      statement: fc.oneof(
        { maxDepth: 3 },
        node("set", value),
        node("setGlobal", value),
        node("store", value, value),
        node("log", value),
        node("grow", fc.integer({ min: 0, max: 2 })),
        node("fill", value, value, value),
        node("copy", value, value, value),
        node("long", fc.integer({ min: 20, max: 80 })),
        node("if", value, block, block),
        node("switch", value, block, block),
        node("repeat", small, block),
        ...(endless ? [node("forever", block), node("while", value, block), node("tail", small, value)] : []),
      ),
    };
  });
  const bodies = fc.array(fc.array(statement, { minLength: 1, maxLength: 5 }), {
    minLength: FUNCTIONS,
    maxLength: FUNCTIONS,
  });
  return bodies.map((each) => assemble(each, endless));
}

/** A module that imports `host.log`, and exports `main`, `memory` and `global`. */
function assemble(bodies, endless: boolean) {
  const m = new binaryen.Module();
  const { i32: I32, none } = binaryen;
  const { Features } = binaryen;
  m.setFeatures(
    Features.BulkMemory | Features.BulkMemoryOpt | Features.SIMD128 | Features.MutableGlobals | Features.TailCall,
  );
  m.setMemory(1, 6, "memory");
  m.addGlobal("g", I32, true, m.i32.const(7));
  m.addGlobalExport("g", "global");
  m.addFunctionImport("log", "host", "log", I32, none);

  for (const [index, body] of bodies.entries()) {
    let locals = 1;
    let labels = 0;
    const local = () => m.local.get(0, I32);
    const masked = (tree, mask) => m.i32.and(value(tree), m.i32.const(mask));
    // Calls that only go to later functions always end.
    const callee = (pick) => (endless ? pick % FUNCTIONS : index + 1 + (pick % FUNCTIONS));
    const call = (pick, tree, make) => (callee(pick) < FUNCTIONS ? make(callee(pick), [value(tree)]) : value(tree));
    const values = {
      const: (n) => m.i32.const(n),
      local,
      global: () => m.global.get("g", I32),
      size: () => m.memory.size(),
      load: (at) => m.i32.load(0, 1, masked(at, 0xfff)),
      binary: (op, a, b) => m.i32[op](value(a), value(b)),
      lane: (a) => m.i32x4.extract_lane(m.i32x4.splat(value(a)), 2),
      call: (pick, a) => call(pick, a, (to, args) => m.call(`f${to}`, args, I32)),
      indirect: (pick, a) => call(pick, a, (to, args) => m.call_indirect("t", m.i32.const(to), args, I32, I32)),
    };
    const value = ([name, ...parts]) => values[name](...parts);
    const block = (list, label = null) => m.block(label, list.map(statement));
    const loop = (list, again) => {
      const label = `l${labels++}`;
      return m.loop(label, m.block(null, [block(list), m.br(label, again)]));
    };
    const statements = {
      set: (a) => m.local.set(0, value(a)),
      setGlobal: (a) => m.global.set("g", value(a)),
      store: (at, a) => m.i32.store(0, 1, masked(at, 0xfff), value(a)),
      log: (a) => m.call("log", [value(a)], none),
      grow: (pages) => m.local.set(0, m.memory.grow(m.i32.const(pages))),
      fill: (at, byte, length) => m.memory.fill(masked(at, 0xfff), value(byte), masked(length, 0xffff)),
      copy: (to, from, length) => m.memory.copy(masked(to, 0xfff), masked(from, 0xfff), masked(length, 0xffff)),
      long: (count) =>
        block(Array.from({ length: count }, (_, n) => ["set", ["binary", "add", ["local"], ["const", n]]])),
      if: (test, yes, no) => m.if(masked(test, 1), block(yes), block(no)),
      switch: (test, first, second) => {
        const [inner, outer] = [`l${labels++}`, `l${labels++}`];
        const jump = m.block(inner, [m.switch([inner, outer], inner, masked(test, 3))]);
        return m.block(null, [m.block(outer, [jump, block(first)]), block(second)]);
      },
      repeat: (times, list) => {
        const counter = locals++;
        const left = m.local.tee(counter, m.i32.sub(m.local.get(counter, I32), m.i32.const(1)), I32);
        return m.block(null, [m.local.set(counter, m.i32.const(times + 1)), loop(list, left)]);
      },
      forever: (list) => loop(list, undefined),
      while: (test, list) => loop(list, value(test)),
      tail: (pick, a) => m.return_call(`f${callee(pick)}`, [value(a)], I32),
    };
    const statement = ([name, ...parts]) => statements[name](...parts);
    const code = m.block(null, [block(body), local()], I32);
    m.addFunction(`f${index}`, I32, I32, Array(locals - 1).fill(I32), code);
  }
  m.addTable("t", FUNCTIONS, FUNCTIONS);
  m.addActiveElementSegment(
    "t",
    "e",
    bodies.map((_, index) => `f${index}`),
    m.i32.const(0),
  );
  m.addFunctionExport("f0", "main");
  const bytes = m.emitBinary();
  m.dispose();
  return bytes;
}
