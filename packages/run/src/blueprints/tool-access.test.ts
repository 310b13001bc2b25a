import { expect, test } from "vitest";
import { findDownServers } from "./tool-access.ts";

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
