import fc from "fast-check";
import { expect, test } from "vitest";
import { MemoryImage } from "../../src/sandbox/worker/memory-image.js";
import { seeded } from "../support/fuzz.js";

const BLOCK = 4096;
const place = fc.tuple(fc.nat(15), fc.constantFrom(0, 1, 2000, BLOCK - 1)).map(([block, at]) => block * BLOCK + at);
const places = fc.array(place, { maxLength: 20, size: "max" });

test("a memory is put back exactly, wherever it was changed and however it has grown", () => {
  fc.assert(
    fc.property(places, places, fc.nat(16), (before, changed, blocks) => {
      const original = Buffer.alloc(16 * BLOCK);
      for (const at of before) if (at < blocks * BLOCK) original[at] = 1;
      const memory = Buffer.from(original);
      const image = new MemoryImage(memory.subarray(0, blocks * BLOCK));
      for (const at of changed) memory[at] ^= 1;
      image.restore(memory);
      expect(memory.equals(original)).toBe(true);
    }),
    seeded(2000),
  );
});
