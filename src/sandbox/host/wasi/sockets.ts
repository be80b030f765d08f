import type { CurrentCall, HostImports } from "../../guest-call.js";
import { Resource, witError } from "./resource.js";

export const NO_SOCKETS: string = 'It may not use sockets, and no grant gives them. Use wasi:http and the "net" grant.';

class Network extends Resource {}

/** `wasi:sockets`, which many runtimes import whether they use it or not. No socket can be made, so none has methods. */
export function socketImports(current: CurrentCall): HostImports {
  const refuse = (): never => {
    current().warn(NO_SOCKETS);
    throw witError("access-denied");
  };
  return {
    "wasi:sockets/network": { Network, networkErrorCode: () => undefined },
    "wasi:sockets/instance-network": { instanceNetwork: () => new Network(current()) },
    "wasi:sockets/ip-name-lookup": { ResolveAddressStream: class {}, resolveAddresses: refuse },
    "wasi:sockets/tcp": { TcpSocket: class {} },
    "wasi:sockets/tcp-create-socket": { createTcpSocket: refuse },
    "wasi:sockets/udp": { UdpSocket: class {}, IncomingDatagramStream: class {}, OutgoingDatagramStream: class {} },
    "wasi:sockets/udp-create-socket": { createUdpSocket: refuse },
  };
}
