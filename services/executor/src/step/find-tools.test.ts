import { expect, test } from "vitest";
import { replyToFindTools } from "./find-tools.ts";

const tool = (name, description) => ({ name, description, effect: "read", input_schema: { type: "object" } });
const catalogue = {
  tools: [
    ...Array.from({ length: 9 }, (_, n) => tool(`crm__get_${n}`, "Gets a record.")),
    tool("crm__note", "Adds a note to an invoice."),
    tool("pay__listInvoices", "Lists them."),
    tool("pay__get_policy", "Gets the rules for refunds."),
  ],
  server_instructions: [
    { server: "crm", tools: ["crm__get_0", "crm__note"], text: "Ids are numbers." },
    { server: "pay", tools: ["pay__listInvoices", "pay__get_policy"], text: "Amounts are in cents." },
  ],
  problems: [],
};
const reply = (query) =>
  replyToFindTools({ arguments: { query } }, { prompt: { tools: [{ name: "crm__get_0" }] }, catalogue });
const find = (query) => JSON.parse(reply(query).text);
const namesFor = (query) => find(query).tools.map(({ name }) => name);

test("a word in a name, and a rare word, count for most", () => {
  expect(namesFor("invoice")).toEqual(["pay__listInvoices", "crm__note"]);
  expect(namesFor("get refund")[0]).toBe("pay__get_policy");
  expect(namesFor("policies")).toEqual(["pay__get_policy"]);
  expect(namesFor("crm__get_3")).toEqual(["crm__get_3"]);
});

test("five are defined, the rest are named, and those on offer are not found again", () => {
  expect(find("record")).toMatchObject({
    tools: { length: 5 },
    weaker_matches: ["crm__get_6", "crm__get_7", "crm__get_8"],
  });
  expect(find("").names).toEqual(catalogue.tools.slice(1).map(({ name }) => name));
});

test("a server's instructions come with its tools, unless the model has them", () => {
  expect(find("invoice").server_instructions).toEqual([{ server: "pay", text: "Amounts are in cents." }]);
});

test("no match says what to try, and a query that is no text is an error", () => {
  expect(reply("zebra")).toMatchObject({ ok: true, note: expect.stringContaining("Try other words") });
  expect(reply(7).ok).toBe(false);
});
