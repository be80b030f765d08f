interface Architecture {
  audit: number;
  socket: number;
  socketpair: number;
  connect: number;
  /** Its memory belongs to no process, so it would escape the sum. */
  shmget: number;
  /** add_key, request_key and keyctl: the user's keyring is inherited through every namespace. */
  keyring: number[];
  /** ptrace, process_vm_writev and pidfd_getfd: the jail's first process reports on the others. */
  takeover: number[];
}

const ARCHITECTURES: Partial<Record<string, Architecture>> = {
  x64: {
    audit: 0xc000003e,
    socket: 41,
    socketpair: 53,
    connect: 42,
    shmget: 29,
    keyring: [248, 249, 250],
    takeover: [101, 311, 438],
  },
  arm64: {
    audit: 0xc00000b7,
    socket: 198,
    socketpair: 199,
    connect: 203,
    shmget: 194,
    keyring: [217, 218, 219],
    takeover: [117, 271, 438],
  },
};

/** A ring can open sockets with no system call of their own. */
const IO_URING_SETUP = 425;
const X32_CALLS = 0x40000000;
/** inet, inet6 and netlink, which the jail's network namespace confines. */
const CONFINED_FAMILIES = [2, 10, 16];
const UNIX = 1;
/** stream and seqpacket. One of a datagram pair could send to any named socket. */
const CONNECTED_TYPES = [1, 5];
const SOCKET_TYPE_MASK = 0xf;

// Offsets in the kernel's seccomp_data, and its verdicts.
const [NUMBER, ARCH, FIRST_ARGUMENT, SECOND_ARGUMENT] = [0, 4, 16, 24];
const ALLOW = 0x7fff0000;
const EACCES = 0x0005000d;
const ENOSYS = 0x00050026;

type Instruction = [code: number, skipIfTrue: number, skipIfFalse: number, operand: number];

/**
 * What a process may do with Unix sockets. A read-only mount doesn't stop `connect`, and no search of the workspace
 * finds a socket that appears later, so `all` is for a jail in which none of the host's can be reached. A filter can't
 * tell one kind of socket from another once it is open, so `listen` allows no connection at all.
 */
export type Sockets = "none" | "listen" | "all";

/** A seccomp program. */
export function systemCallFilter(arch: string, sockets: Sockets): Buffer | undefined {
  const calls = ARCHITECTURES[arch];
  if (!calls) return undefined;
  const allowOnly = (values: number[]): Instruction[] => [
    ...values.flatMap((value) => ifEqual(value, [give(ALLOW)])),
    give(EACCES),
  ];
  const connected = [load(SECOND_ARGUMENT), mask(SOCKET_TYPE_MASK), ...allowOnly(CONNECTED_TYPES)];
  const unix = { none: [give(EACCES)], listen: connected, all: [give(ALLOW)] }[sockets];
  const program: Instruction[] = [
    load(ARCH),
    ...ifEqual(calls.audit, [
      load(NUMBER),
      ...ifAtLeast(X32_CALLS, [give(ENOSYS)]),
      ...[IO_URING_SETUP, calls.shmget, ...calls.keyring, ...calls.takeover].flatMap((call) =>
        ifEqual(call, [give(ENOSYS)]),
      ),
      ...ifEqual(calls.socket, [load(FIRST_ARGUMENT), ...ifEqual(UNIX, unix), ...allowOnly(CONFINED_FAMILIES)]),
      ...ifEqual(calls.socketpair, sockets === "all" ? [give(ALLOW)] : connected),
      ...ifEqual(calls.connect, [give(sockets === "listen" ? EACCES : ALLOW)]),
      give(ALLOW),
    ]),
    give(ENOSYS),
  ];
  return Buffer.concat(program.map(encode));
}

const load = (offset: number): Instruction => [0x20, 0, 0, offset];
const mask = (bits: number): Instruction => [0x54, 0, 0, bits];
const give = (verdict: number): Instruction => [0x06, 0, 0, verdict];
const ifEqual = (value: number, body: Instruction[]): Instruction[] => [[0x15, 0, body.length, value], ...body];
const ifAtLeast = (value: number, body: Instruction[]): Instruction[] => [[0x35, 0, body.length, value], ...body];

function encode([code, skipIfTrue, skipIfFalse, operand]: Instruction): Buffer {
  const bytes = Buffer.alloc(8);
  bytes.writeUInt16LE(code, 0);
  bytes.writeUInt8(skipIfTrue, 2);
  bytes.writeUInt8(skipIfFalse, 3);
  bytes.writeUInt32LE(operand, 4);
  return bytes;
}
