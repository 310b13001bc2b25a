import { expect, test } from "vitest";
import { isWithinScope, matchesScope } from "./scopes.ts";
import { ScopeCounts, TurnOrder } from "./turn-order.ts";

test.for([
  ["acme/*", ["acme/a", "acme/a/b", "acme/"], ["acme", "acme-2/a", "x/acme/a", undefined]],
  ["acme", ["acme", "acme/a"], ["acme2", "Acme"]],
  ["acme/", ["acme", "acme/a"], ["acme2"]],
  ["*/eu-*-a", ["x/eu-1-a", "y/eu--a/z"], ["x/eu-a", "x/y/eu-1-a"]],
  ["a.c", ["a.c"], ["abc"]],
  ["*", ["a", "a/b"], [undefined]],
])("the pattern %s", ([pattern, matched, others]) => {
  expect([...matched, ...others].filter((scope) => matchesScope(scope, pattern))).toEqual(matched);
});

test("a scope that is erased is no pattern", () => {
  expect(["acme/*", "acme/a", "acme/*/b"].filter((scope) => isWithinScope(scope, "acme/*"))).toEqual([
    "acme/*",
    "acme/*/b",
  ]);
});

function orderOf(contenders) {
  const waiting = new Set(contenders.map((one, sinceMs) => ({ priority: "normal", sinceMs, ...one })));
  const order = new TurnOrder();
  return contenders.map(() => {
    const next = order.takeNext(waiting, new ScopeCounts([]));
    waiting.delete(next);
    return next.scope;
  });
}

test("teams take turns, and so do the scopes of one team", () => {
  const scopes = ["acme/a", "acme/a", "acme/a", "acme/b", "globex", "globex"];
  expect(orderOf(scopes.map((scope) => ({ scope })))).toEqual([
    "acme/a",
    "globex",
    "acme/b",
    "globex",
    "acme/a",
    "acme/a",
  ]);
});

test("a high priority goes first, and does not starve a low one", () => {
  const order = orderOf([
    { scope: "low", priority: "low" },
    ...Array(20).fill({ scope: "high", priority: "high" }),
  ]);
  expect(order.indexOf("low")).toBe(7);
});
