import { expect, test } from "vitest";
import { availableTools, findDownServers, mayChangeFiles } from "./tool-access.ts";

test.each([
  [[], true],
  [[["*"]], true],
  [[["shop__refund"]], true],
  [[["{shop,crm}__get_*"]], true],
  [[["!shop__refund"]], true],
  [[["!shop__*"]], false],
  [[["crm__*"]], false],
  [[["shop__*"], ["crm__*"]], false],
  [[[]], false],
])("with the tools %j, that the server shop is down concerns the run: %s", (allowed, isConcerned) => {
  const catalogue = { down_servers: [{ server: "shop", problem: "It did not start." }] };
  expect(findDownServers([{ catalogue, policy: { allowed } }])).toHaveLength(Number(isConcerned));
});

const TOOLS = ["read", "write", "shell", "start", "browser_open"].map((name) => ({
  name: `workspace__${name}`,
  effect: "workspace",
  approval: "never",
  on_request: name === "browser_open",
}));
const offerOf = ({ access = "write", writes, ...policy }) => ({
  access,
  writes,
  policy: { allowed: [], gated: [], ...policy },
});

test.each([
  [{}, "read write shell start"],
  [{ browser: true }, "read write shell start browser_open"],
  [{ allowed: [["!workspace__shell"]] }, "read write"],
  [{ writes: ["workspace__*", "!workspace__shell"] }, "read write"],
  [{ allowed: [["workspace__*", "!workspace__shell", "workspace__start"]] }, "read write start"],
  [{ access: "read" }, "read"],
  [{ access: "read", browser: true }, "read start browser_open"],
  [{ browser: true, writes: [] }, "read"],
])("a step with %j has the tools: %s", (terms, names) => {
  const offer = offerOf(terms);
  const tools = availableTools(TOOLS, offer).map(({ name }) => name.replace("workspace__", ""));
  expect([tools.join(" "), mayChangeFiles(offer)]).toEqual([names, names.includes("write")]);
});

test("a blueprint can refuse the browser that the config gives, and its gate on the shell holds for a start", () => {
  const given = TOOLS.map((tool) => ({ ...tool, on_request: undefined }));
  expect(availableTools(given, offerOf({})).at(-1).name).toBe("workspace__browser_open");
  const tools = availableTools(given, offerOf({ browser: false, gated: ["workspace__shell"] }));
  expect(tools.map(({ approval }) => approval)).toEqual(["never", "never", "always", "always"]);
});
