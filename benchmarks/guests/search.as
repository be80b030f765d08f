// AssemblyScript: looks for "debugger", eight bytes at a time.

function hasDebugger(start: usize, length: usize): bool {
  for (let at = start; at + 8 <= start + length; at++) if (load<u64>(at) == 0x7265676775626564) return true;
  return false;
}
