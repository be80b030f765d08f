// AssemblyScript: the search of search.as as a typed Barbless hook.

export function cabi_realloc(_old: usize, _oldSize: usize, _align: usize, size: usize): usize {
  return heap.alloc(size);
}

const ANSWER = memory.data(72, 4);
const POST_TOOL_USE = 1;
const EDIT = 1;
const DENY: u8 = 3;
const CHANGE_BYTES = 44;
const NEW_TEXT_OFFSET = 24;

/** The `event` of wit/types.wit, flattened by the canonical ABI. */
export function handle(
  event: i32, _name: i32, _nameLength: i32, action: i32, changes: i32, count: i32,
  _6: i32, _7: i32, _8: i32, _9: i32, _10: i32, _11: i32,
): usize {
  if (event != POST_TOOL_USE || action != EDIT) return ANSWER;
  for (let index = 0; index < count; index++) {
    const text = changes + index * CHANGE_BYTES + NEW_TEXT_OFFSET;
    if (hasDebugger(load<usize>(text), load<usize>(text + 4))) store<u8>(ANSWER + 4, DENY);
  }
  return ANSWER;
}
