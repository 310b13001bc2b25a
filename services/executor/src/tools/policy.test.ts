import { expect, test } from "vitest";
import { policyFor } from "./policy.ts";

test.each([
  [{}, {}, "write", "always"],
  [{ readOnlyHint: true }, {}, "read", "never"],
  [{ destructiveHint: false }, {}, "write", "never"],
  [{ idempotentHint: true }, {}, "idempotent", "always"],
  [{ idempotentHint: true }, { shop__pay: { identity: ["order"] } }, "write", "always"],
  [{}, { "shop__*": { effect: "read" } }, "read", "never"],
  [{}, { "crm__*": { approval: "never" } }, "write", "always"],
  [
    { readOnlyHint: true },
    { shop__pay: { approval: "always" }, "*": { approval: "never" } },
    "read",
    "always",
  ],
])("hints %j with rules %j give %s and %s", (hints, rules, effect, approval) => {
  expect(policyFor(["shop__pay"], { annotations: hints }, rules)).toMatchObject({ effect, approval });
});
