import { parseWorkspaceSettings } from "@tercet/config";
import { destinationOf } from "@tercet/network";
import { expect, test } from "vitest";
import { bridgeOf } from "./bridge.ts";
import { hostOfAddress, isAllowed, mayLeadTo } from "./hosts.ts";
import { withoutCredentials } from "./registry-variables.ts";
import {
  cargoSettingsOf,
  goSettingsOf,
  mavenSettingsOf,
  npmSettingsOf,
  pipSettingsOf,
} from "./settings-formats.ts";
import { USUAL_REGISTRIES } from "./usual-registries.ts";

const hostsOf = (...setup_hosts) =>
  parseWorkspaceSettings({ folder: "/", sections: { workspace: { setup_hosts } } }, {}).setup_hosts;
const at = (authority) => destinationOf(new URL(`https://${authority}`));

test.each([
  ["Example.test", ["example.test", "EXAMPLE.test.:80"], ["a.example.test", "example.test:22"]],
  [
    "*.example.test:8443",
    ["a.b.example.test:8443"],
    ["example.test:8443", "badexample.test:8443", "a.example.test"],
  ],
  ["localhost:4873", ["127.0.0.1:4873", "[::1]:4873"], ["localhost:4222", "127.0.0.2:4873"]],
  [
    "*",
    ["any.test", "10.0.0.1"],
    ["localhost", "a.localhost", "0x7f.1", "0", "[::ffff:127.0.0.1]", "169.254.0.1"],
  ],
])("%s allows %j, and not %j", (pattern, allowed, refused) => {
  const passing = [...allowed, ...refused].filter((authority) => isAllowed(hostsOf(pattern), at(authority)));
  expect(passing).toEqual(allowed);
});

test("the usual registries leave out the hosts that take uploads or serve anyone's files", () => {
  const hosts = [
    "pypi.org",
    "pypi.org:80",
    "upload.pypi.org",
    "crates.io",
    "github.com",
    "storage.googleapis.com",
  ];
  expect(hosts.filter((host) => isAllowed(USUAL_REGISTRIES, at(host)))).toEqual(["pypi.org"]);
});

test("a name may lead to a private address, but not to a local one", () => {
  const addresses = [
    "10.1.2.3",
    "127.0.1.1",
    "::1",
    "::",
    "0.0.0.0",
    "169.254.0.1",
    "fe80::1%eth0",
    "::ffff:169.254.0.1",
  ];
  const passes = (address) => mayLeadTo(hostsOf("*"), { host: hostOfAddress(address), port: 443 });
  expect(addresses.filter(passes)).toEqual(["10.1.2.3"]);
});

test("a host that cannot be meant is refused with an example", () => {
  for (const pattern of ["https://a.test", "a.test/path", "a*.test", "a.test:0", "a.test:70000", "", 80])
    expect(() => hostsOf(pattern)).toThrow(/setup_hosts.*(such as github\.com|text|string)/);
  expect(() => hostsOf("localhost")).toThrow("needs a port");
});

test("the bridge's own port gives way, and a port too low to listen on goes by proxy", () => {
  expect(bridgeOf(hostsOf("127.0.0.1:61080"))).toMatchObject({ proxyPort: 61_081, proxiesLoopback: false });
  expect(bridgeOf(hostsOf("localhost:80"))).toMatchObject({
    listeners: [{ port: 61_080 }],
    proxiesLoopback: true,
  });
});

test.each([
  ["https://me:se/c#r@et@a.test/simple?token=secret", "https://a.test/simple"],
  ["https://a.test,https://secret@b.test|direct", "https://a.test,https://b.test|direct"],
  ["sparse+https://a.test:8443/@scope/", "sparse+https://a.test:8443/@scope/"],
  ["https://me:secr", ""],
])("%s is passed on as %j", (text, expected) => {
  expect(withoutCredentials(text)).toBe(expected);
});

test("of each settings file, only what names a registry is kept", () => {
  const variable = (name) => `\${${name}}`;
  expect(
    npmSettingsOf(
      `registry = "https://a.test/"\n@x:registry=https://b.test/${variable("TOKEN")}/\n_auth=secret`,
    ).text,
  ).toBe("registry=https://a.test/\n");
  expect(
    pipSettingsOf(
      "[global]\nindex_url: https://me:secret@a.test/simple\nproxy = https://secret.test\n[install]\nextra-index-url =\n  https://b.test\n  # old\n  https://c.test\n",
    ).variables,
  ).toEqual({ PIP_INDEX_URL: "https://a.test/simple", PIP_EXTRA_INDEX_URL: "https://b.test https://c.test" });
  expect(goSettingsOf("GOPROXY=https://a.test,direct\nGOAUTH=secret\n").variables).toEqual({
    GOPROXY: "https://a.test,direct",
  });
  const cargo = cargoSettingsOf(
    `source.crates-io.replace-with = "ours"\nregistries.ours = { index = "sparse+https://a.test/", token = "secret" }`,
  );
  expect(cargo.text).toMatch(/replace-with = "ours".*index = "sparse\+https:\/\/a.test\/"\n$/s);
  expect(cargoSettingsOf(`source.crates-io.replace-with = "v"\nsource.v.directory = "/v"`).text).toBe("");
  const mirror = (id, more = "") =>
    `<mirror><id>${id}</id><mirrorOf>*</mirrorOf><url>https://a.test</url>${more}</mirror>`;
  const mirrors = `<!-- ${mirror("old")} -->${mirror("ours")}${mirror("stop", "<blocked>true</blocked>")}`;
  expect(
    mavenSettingsOf(`<settings><servers>secret</servers><mirrors>${mirrors}</mirrors></settings>`).text,
  ).toBe(`<settings><mirrors>${mirror("ours")}</mirrors></settings>\n`);
});
