import { type ModelRequest, type Reply, sectionOf } from "@tercet/scripted-model";
import * as z from "zod";
import { orderIdsIn, WINDOW_DAYS } from "./script-data.ts";

const SPEC = {
  scope: "The customer's last three orders. Older orders are left alone.",
  constraints: [
    `An order is eligible for ${WINDOW_DAYS} days from the day it was placed.`,
    "A refund is all that the customer paid, and no more.",
    "A refund is drafted before it is sent.",
  ],
  acceptance: ["Each order has either one refund or one flag."],
};

const criterion = (name: string, type: string, expected = "") => ({ name, type, expected, source: "output" });

/** A step that only reads. */
function step(
  id: string,
  depends_on: string[],
  description: string,
  done_when: string,
  ...criteria: object[]
) {
  const must_act = criteria.some((given) => "type" in given && given.type === "tool_called");
  return {
    id,
    description,
    depends_on,
    for_each: "",
    inputs: [],
    pinned: [],
    writes: [] as string[],
    then_plan: false,
    done_when,
    must_act,
    criteria,
    estimated_time_ms: 10_000,
  };
}

const fetch = (customer: string) =>
  step(
    "fetch",
    [],
    `Fetch the last three orders of the customer "${customer}", and output them as JSON.`,
    "the output lists the orders that the shop returned",
    criterion("orders were fetched", "tool_called", "shop__list_orders"),
  );

const SORT = step(
  "sort",
  ["fetch"],
  "Tag each order with age_days and whether it is eligible for a refund.",
  "every order carries its right age and tag",
  criterion("orders are tagged", "json_schema", JSON.stringify({ type: "object", required: ["orders"] })),
);

const FLAG = {
  ...step(
    "flag",
    ["sort"],
    "Flag each order that is not eligible, giving its age as the reason.",
    "every order that is not eligible has been flagged",
    criterion("flags are listed", "contains_text", "flagged"),
  ),
  writes: ["shop__flag_order"],
};

const draft = (exception: string) => ({
  ...step(
    "draft",
    ["sort"],
    `Draft a refund email for each eligible order${exception}, after checking that its payment is settled.`,
    "each of those orders has one saved draft",
    criterion("drafts are listed", "contains_text", "drafted"),
  ),
  writes: ["shop__draft_refund_email"],
});

/** `leftOut` are the orders that an earlier plan could not refund. */
const send = (source: string, list: string, leftOut: string[] = []) => ({
  ...step(
    "send",
    [source],
    leftOut.length > 0
      ? `Send this order's refund, unless it is one of ${leftOut.join(", ")}: flag those for the support team.`
      : "Send this order's refund, after checking that its payment is settled.",
    "the order has been dealt with once",
    leftOut.length > 0
      ? criterion("there is an outcome", "output_exists")
      : criterion("it was sent", "tool_called", "shop__send_refund"),
  ),
  for_each: `/steps/${source}/${list}`,
  writes: ["shop__send_refund", ...(leftOut.length > 0 ? ["shop__flag_order"] : [])],
});

const find = (product: string) =>
  step(
    "find",
    [],
    `Find every order of the product "${product}", and output them as JSON.`,
    "the output lists the orders that the shop returned",
    criterion("orders were found", "tool_called", "shop__find_orders"),
    criterion("they are a list", "json_schema", JSON.stringify({ type: "object", required: ["orders"] })),
  );

const RECALL_SPEC = {
  ...SPEC,
  scope: "Every order of the product.",
  constraints: ["A refund is all that the customer paid, and no more."],
};

const report = (depends_on: string[]) =>
  step(
    "report",
    depends_on,
    "Report in plain words what was done about each order.",
    "the report names every order and its outcome",
    criterion("there is a report", "output_exists"),
  );

/** Whose orders are meant: from the goal's input, or else from a person's reply. */
function subjectIn(request: ModelRequest): { customer?: string; product?: string } {
  const input = sectionOf(
    request,
    "input",
    z.object({ customer: z.string().optional(), product: z.string().optional() }).catch({}),
  );
  if (input.customer || input.product) return input;
  const reply =
    sectionOf(request, "clarifications", z.array(z.object({ reply: z.string() })).default([])).at(-1)
      ?.reply ?? "";
  const customer = /\bc-\d+\b/i.exec(reply)?.[0].toLowerCase();
  return customer
    ? { customer }
    : { product: /\bproduct\b(?: is)?[\s:="']+([^"'.\n]+)/i.exec(reply)?.[1]?.trim() };
}

export function planner(request: ModelRequest): Reply {
  const input = subjectIn(request);
  if (!input.customer && !input.product) {
    const question =
      'This script plans only refunds. Reply with a customer, such as "c-17", or a product, such as "product Glass kettle".';
    return { answer: { question, spec: { scope: "", constraints: [], acceptance: [] }, steps: [] } };
  }
  const reasons = sectionOf(request, "why_revise", z.array(z.string()).default([]));
  const kept = sectionOf(
    request,
    "kept_steps",
    z.array(z.object({ id: z.string(), description: z.string().default("") })).default([]),
  );
  // What an earlier revision found is by now only in the steps that it added.
  const facts = [...reasons, ...kept.map(({ description }) => description)];
  const named = (word: string) => orderIdsIn(facts.filter((fact) => fact.includes(word)).join(" "));
  const steps = input.product
    ? [find(input.product), send("find", "orders", orderIdsIn(reasons.join(" "))), report(["send"])]
    : forCustomer(input.customer ?? "", {
        disputed: named("charged back").join(", "),
        denied: named("denied"),
      });

  const left = steps.filter(({ id }) => !kept.some((done) => done.id === id));
  return { answer: { question: "", spec: input.product ? RECALL_SPEC : SPEC, steps: left } };
}

function forCustomer(customer: string, { disputed, denied }: { disputed: string; denied: string[] }) {
  const flagChargebacks = {
    ...step(
      "chargeback",
      ["sort"],
      `Flag ${disputed} as charged back: the bank has already returned the money.`,
      "each of those orders has been flagged",
      criterion("it was flagged", "tool_called", "shop__flag_order"),
    ),
    writes: ["shop__flag_order"],
  };
  const acting = [
    ...(disputed ? [draft(` except ${disputed}`), flagChargebacks] : [draft("")]),
    FLAG,
    send("draft", "drafted", denied),
  ];
  return [fetch(customer), SORT, ...acting, report(["sort", ...acting.map(({ id }) => id)])];
}
