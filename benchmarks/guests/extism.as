// AssemblyScript: the search of search.as as an Extism plug-in. Its input is the new text, its output one byte.

@external("extism:host/env", "input_length") declare function inputLength(): u64;
@external("extism:host/env", "input_load_u64") declare function inputWord(offset: u64): u64;
@external("extism:host/env", "input_load_u8") declare function inputByte(offset: u64): u8;
@external("extism:host/env", "alloc") declare function hostAlloc(length: u64): u64;
@external("extism:host/env", "store_u8") declare function hostStore(address: u64, byte: u8): void;
@external("extism:host/env", "output_set") declare function setOutput(address: u64, length: u64): void;

const TEXT = memory.data(4096, 8);

export function scan(): i32 {
  const length = min(<usize>inputLength(), 4096);
  let at: usize = 0;
  for (; at + 8 <= length; at += 8) store<u64>(TEXT + at, inputWord(at));
  for (; at < length; at++) store<u8>(TEXT + at, inputByte(at));
  const output = hostAlloc(1);
  hostStore(output, hasDebugger(TEXT, length) ? 1 : 0);
  setOutput(output, 1);
  return 0;
}
