import { expect, test } from "vitest";
import { catalogueOf } from "./catalogue.ts";

const made_if = { type: "contains_text", expected: "paid" };
const confirmBy = (tool) => ({ call: { tool }, made_if });
const DECLARED = { identity: ["id"], identity_window: "run", confirm: confirmBy("get.order") };

function catalogueWith(declared, rules = {}, annotations = {}) {
  const inputSchema = { type: "object", properties: { id: {}, line: {} } };
  const listed = (name, more) => ({ name, description: "", inputSchema, annotations: {}, ...more });
  const serverOf = (name, tools) => ({ name, wasTried: true, listing: { tools, unreadable: [] } });
  const read = { annotations: { readOnlyHint: true } };
  const servers = [
    serverOf("shop", [
      listed("pay", { annotations, _meta: { "tercet/rules": declared } }),
      listed("get.order", read),
    ]),
    serverOf("crm", [listed("secrets", read)]),
  ];
  const { tools, problems, warnings } = catalogueOf(servers, rules, {
    tools: [],
    names: [],
    warnings: [],
  }).catalogue;
  return { pay: tools.find(({ name }) => name === "shop__pay"), notes: [...problems, ...warnings] };
}

test("a declaration needs no config, and its confirm finds a sibling that was renamed", () => {
  expect(catalogueWith(DECLARED, {}, { idempotentHint: true })).toMatchObject({
    pay: { ...DECLARED, effect: "write", approval: "always", confirm: confirmBy("shop__get_order") },
    notes: [],
  });
});

test.each([
  [{ identity: ["line"] }, [["line"], undefined, "shop__get_order"]],
  [{ identity: [], confirm: false }, [[], undefined, undefined]],
  [{ repeatable: true }, [[], undefined, "shop__get_order"]],
  [{ identity_window: "1h" }, [["id"], "1h", "shop__get_order"]],
  [{ confirm: confirmBy("crm__secrets") }, [["id"], "run", "crm__secrets"]],
  [{ effect: "idempotent" }, [[], undefined, undefined]],
])("the operator's rule %j wins", (rule, expected) => {
  const { pay, notes } = catalogueWith(DECLARED, { "shop__p*": rule });
  expect([pay.identity, pay.identity_window, pay.confirm?.call.tool]).toEqual(expected);
  expect(notes).toEqual([]);
});

test.each([
  [{ approval: "never" }, 'tercet/rules has no field "approval"'],
  [{ identity: "id" }, "tercet/rules.identity must be a list"],
  [null, "tercet/rules must be an object"],
  [{ confirm: confirmBy("crm__secrets") }, 'calls "crm__secrets", which its server lacks'],
])("a tool that declares %j is set aside", (declared, cause) => {
  expect(catalogueWith(declared)).toEqual({ pay: undefined, notes: [expect.stringContaining(cause)] });
});

test("a read that declares an identity is set aside", () => {
  expect(catalogueWith(DECLARED, {}, { readOnlyHint: true }).notes).toEqual([
    expect.stringContaining("only reads"),
  ]);
});

test("a rule can replace a declaration that is not valid", () => {
  expect(catalogueWith({ identity: 7 }, { shop__pay: { identity: ["id"] } }).pay.identity).toEqual(["id"]);
});

test.each([
  [{ approval: "always" }, "needs approval"],
  [{ effect: "write" }, "does not have the effect read"],
])("a declared confirm does not get past the rule %j on its read", (rule, cause) => {
  expect(catalogueWith(DECLARED, { shop__get_order: rule })).toMatchObject({
    pay: { identity: ["id"], confirm: undefined },
    notes: [`The confirm that shop__pay declares is not used, because shop__get_order ${cause}.`],
  });
});
