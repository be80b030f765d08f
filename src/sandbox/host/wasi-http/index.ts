import type { CurrentCall, HostImports } from "../../guest-call.js";
import { Exchange } from "./exchange.js";
import { Fields } from "./fields.js";
import { FutureIncomingResponse, FutureTrailers, IncomingBody, IncomingResponse } from "./incoming.js";
import { OutgoingBody, OutgoingRequest, RequestOptions } from "./outgoing.js";

/** The client's half of wasi:http. Requests and responses are held whole, and the main thread checks the grant. */
export function wasiHttpImports(current: CurrentCall): HostImports {
  const noServer = (): never => {
    throw new TypeError("it used the part of wasi:http that is for servers");
  };
  return {
    "wasi:http/types": {
      Fields: constructedBy(Fields, () => new Fields(current()), {
        fromList: (entries: [string, Uint8Array][]) => Fields.from(current(), entries),
      }),
      OutgoingRequest: constructedBy(OutgoingRequest, (headers: Fields) => new OutgoingRequest(current(), headers)),
      RequestOptions: constructedBy(RequestOptions, () => new RequestOptions(current())),
      OutgoingBody,
      FutureIncomingResponse,
      IncomingResponse,
      IncomingBody,
      FutureTrailers,
      // A stream fails only when the request's body passes its cap.
      httpErrorCode: ({ cause }: { cause: unknown }) => (cause === OutgoingBody.TOO_LARGE ? cause : undefined),
      IncomingRequest: class {},
      OutgoingResponse: constructedBy(class {}, noServer),
      ResponseOutparam: constructedBy(class {}, noServer, { set: noServer }),
    },
    "wasi:http/outgoing-handler": {
      handle(request: OutgoingRequest, options?: RequestOptions): FutureIncomingResponse {
        const exchange = new Exchange(current(), request.take(), options?.take() ?? {});
        return new FutureIncomingResponse(current(), exchange);
      },
    },
  };
}

/** The class as the bindings use it: they pass its constructor only the guest's arguments, and test with `instanceof`. */
function constructedBy(
  resource: { prototype: object },
  make: (...args: never[]) => object,
  statics: object = {},
): object {
  function ForGuests(...args: never[]): object {
    return make(...args);
  }
  return Object.assign(ForGuests, { prototype: resource.prototype }, statics);
}
