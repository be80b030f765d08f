// The engine's own gives one of the engine's promises, which never settle.
async function fromAsync(items: AsyncIterable<unknown>, map = (item: unknown, _index: number) => item) {
  const all: unknown[] = [];
  for await (const item of Symbol.asyncIterator in Object(items) ? items : Array.from(items as never)) {
    all.push(await map(item, all.length));
  }
  return all;
}

Object.assign(Array, { fromAsync });
