import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { kindOf, mayConnect } from "../../../src/system/net/address-rule.js";
import { destinationOf, matchesHost } from "../../../src/system/net/host-pattern.js";
import { seeded } from "../../support/fuzz.js";

// Nothing here connects or looks up a name.
const to = (url: string) => destinationOf(new URL(url));
const may = (address, url = "https://audit.example", allowedPrivateHosts = [], loopback = "anyName") =>
  mayConnect(address, to(url), { allowedPrivateHosts, loopback });

describe("the kind of an address", () => {
  test.each([
    ["public", "93.184.216.34 172.15.255.255 172.32.0.0 100.63.255.255 100.128.0.0 2606:4700::1 64:ff9b::808:808"],
    ["loopback", "127.0.0.1 127.255.0.9 ::1 ::ffff:127.0.0.1 ::ffff:7f00:1"],
    ["private", "10.0.0.1 172.16.0.0 172.31.255.255 192.168.1.1 100.64.0.1 0.0.0.0 0.1.2.3 198.18.0.1 240.0.0.1"],
    ["private", "255.255.255.255 224.0.0.1 :: fc00::1 fd12::1 fec0::1 ff02::1 ::ffff:10.0.0.1 ::ffff:a00:1 ::a00:1"],
    ["private", "2002:a00:1:: 2001::1 64:ff9b::a00:1 64:ff9b::7f00:1 64:ff9b:1::808:808 ::ffff:0:a00:1"],
    ["metadata", "169.254.169.254 169.254.0.1 fe80::1 fe80::1%eth0 ::ffff:a9fe:a9fe 64:ff9b::a9fe:a9fe"],
    ["metadata", "100.100.100.200 168.63.129.16 fd00:ec2::254 fd00:ec2:0:0:0:0:0:254"],
  ])("%s: %s", (kind, addresses) => {
    for (const address of addresses.split(" ")) expect([address, kindOf(address)]).toEqual([address, kind]);
  });

  test("is the same for an IPv4 address and its mapped form", () => {
    fc.assert(
      fc.property(fc.ipV4(), (address) => kindOf(`::ffff:${address}`) === kindOf(address)),
      seeded(500),
    );
  });
});

describe("the rule", () => {
  test("judges the address, whatever the name", () => {
    expect(may("93.184.216.34")).toBe(true);
    expect(may("127.0.0.1")).toBe(true);
    expect(may("10.0.0.1")).toBe(false);
    expect(may("10.0.0.1", "http://localhost")).toBe(false);
    expect(may("169.254.169.254")).toBe(false);
  });

  test("opens a private address for a listed host alone", () => {
    expect(may("10.0.0.1", "https://audit.example", ["audit.example"])).toBe(true);
    expect(may("fd12::1", "https://a.corp.example", ["*.corp.example"])).toBe(true);
    expect(may("10.0.0.1", "http://10.0.0.1", ["10.0.0.1"])).toBe(true);
    expect(may("10.0.0.1", "https://other.example", ["audit.example", "10.0.0.1"])).toBe(false);
    expect(may("10.0.0.1", "https://audit.example:22", ["audit.example:443"])).toBe(false);
  });

  test("opens a link-local address only when that very address is listed", () => {
    expect(may("169.254.1.1", "https://audit.example", ["audit.example", "*"])).toBe(false);
    expect(may("169.254.1.1", "http://169.254.1.1", ["*"])).toBe(false);
    expect(may("169.254.1.1", "http://169.254.1.1", ["169.254.1.1"])).toBe(true);
  });

  test("keeps a guest's public name away from this machine", () => {
    expect(may("127.0.0.1", "https://api.example", [], "ownNames")).toBe(false);
    expect(may("127.0.0.1", "https://api.example", ["api.example"], "ownNames")).toBe(true);
    expect(may("::1", "http://localhost:1", [], "ownNames")).toBe(true);
    expect(may("127.0.0.1", "http://127.0.0.1:1", [], "ownNames")).toBe(true);
  });
});

test.each([
  ["example.com", "https://EXAMPLE.com./x", true],
  ["Example.COM", "http://example.com:8080", true],
  ["example.com", "https://a.example.com", false],
  ["example.com", "https://example.com.other.example", false],
  ["example.com", "https://example.com@other.example", false],
  ["*.example.com", "https://a.b.example.com", true],
  ["*.example.com", "https://example.com", false],
  ["*.example.com", "https://badexample.com", false],
  ["example.com:443", "https://example.com", true],
  ["example.com:443", "http://example.com", false],
  ["example.com:80", "http://example.com", true],
  ["bücher.example", "https://xn--bcher-kva.example", true],
  ["[0::1]:81", "http://[::1]:81", true],
  ["127.0.0.1", "http://0x7f.1", true],
  ["*", "https://any.example", true],
  ["*:443", "https://any.example:22", false],
  ["https://example.com/path", "https://example.com", false],
  ["", "https://example.com", false],
])("the host pattern %s on %s: %s", (pattern, url, expected) => {
  expect(matchesHost(pattern, to(url))).toBe(expected);
});
