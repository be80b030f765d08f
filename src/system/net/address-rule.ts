import ipaddr from "ipaddr.js";
import { type Destination, literalAddress, matchesHost } from "./host-pattern.js";

export interface AddressPolicy {
  /** The user's setting: patterns of hosts that may have a private address. */
  allowedPrivateHosts: readonly string[];
  /** Whether any name may lead to this machine, or only one that says so: `localhost`, or the address itself. */
  loopback: "anyName" | "ownNames";
}

export type AddressKind = "public" | "loopback" | "private" | "metadata";

/** Clouds' metadata services outside the link-local ranges. */
const METADATA = new Set(["100.100.100.200", "168.63.129.16", "192.0.0.192", "fd00:ec2::254", "fd20:ce::254"]);
const GLOBAL_IPV6 = ipaddr.IPv6.parseCIDR("2000::/3");

/**
 * Whether `address` may be connected to on behalf of `destination`. Public and loopback addresses may. A private or
 * reserved one needs its host in the user's list. No name opens a link-local or metadata address.
 */
export function mayConnect(address: string, destination: Destination, policy: AddressPolicy): boolean {
  const kind = kindOf(address);
  if (kind === "public") return true;
  if (kind === "loopback" && (policy.loopback === "anyName" || namesLoopback(destination))) return true;
  const listed = policy.allowedPrivateHosts.filter((pattern) => matchesHost(pattern, destination));
  if (kind !== "metadata") return listed.length > 0;
  return literalAddress(destination.hostname) !== undefined && listed.some((pattern) => !pattern.includes("*"));
}

export function namesLoopback({ hostname }: Destination): boolean {
  const address = literalAddress(hostname);
  return address === undefined ? hostname === "localhost" : kindOf(address) === "loopback";
}

export function kindOf(address: string): AddressKind {
  // This turns an IPv4-mapped address into the IPv4 address that it stands for.
  const ip = ipaddr.process(address);
  const range = ip.range();
  if (range === "linkLocal" || METADATA.has(ip.toString())) return "metadata";
  if (range === "loopback") return "loopback";
  if (range === "rfc6052") return behindNat64(ip.toByteArray());
  return range === "unicast" && (ip.kind() === "ipv4" || ip.match(GLOBAL_IPV6)) ? "public" : "private";
}

/** A network without IPv4 reaches every IPv4 host this way. The loopback there is the gateway's, not this machine's. */
function behindNat64(bytes: number[]): AddressKind {
  const kind = kindOf(bytes.slice(-4).join("."));
  const isWellKnownPrefix = bytes.slice(4, -4).every((byte) => byte === 0);
  return kind === "metadata" || (kind === "public" && isWellKnownPrefix) ? kind : "private";
}
