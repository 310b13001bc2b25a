import { type ModelRequest, type Reply, sectionOf } from "@tercet/scripted-model";
import * as z from "zod";
import { orderIdsIn, WINDOW_DAYS } from "./script-data.ts";

const SPEC = {
  scope: "The customer's last three orders. Older orders are left alone.",
  constraints: [
    `An order is eligible for ${WINDOW_DAYS} days from the day it was placed.`,
    "Emails are drafted, never sent.",
  ],
  acceptance: ["Each order has either one refund draft or one flag."],
};

const criterion = (name: string, type: string, expected = "") => ({ name, type, expected, source: "output" });

function step(
  id: string,
  depends_on: string[],
  description: string,
  done_when: string,
  ...criteria: object[]
) {
  const must_act = criteria.some((given) => "type" in given && given.type === "tool_called");
  const inputs = depends_on.length === 0 ? ["/input/customer"] : [];
  return { id, description, depends_on, inputs, done_when, must_act, criteria, estimated_time_ms: 10_000 };
}

const FETCH = step(
  "fetch",
  [],
  "Fetch the customer's last three orders, and output them as JSON.",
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

const FLAG = step(
  "flag",
  ["sort"],
  "Flag each order that is not eligible, giving its age as the reason.",
  "every order that is not eligible has been flagged",
  criterion("flags are listed", "contains_text", "flagged"),
);

const draft = (exception: string) =>
  step(
    "draft",
    ["sort"],
    `Draft a refund email for each eligible order${exception}, after checking that its payment is settled.`,
    "each of those orders has one saved draft",
    criterion("drafts are listed", "contains_text", "drafted"),
  );

const report = (depends_on: string[]) =>
  step(
    "report",
    depends_on,
    "Report in plain words what was done about each order.",
    "the report names every order and its outcome",
    criterion("there is a report", "output_exists"),
  );

export function planner(request: ModelRequest): Reply {
  const plan = (...steps: object[]) => ({ answer: { question: "", spec: SPEC, steps } });
  if (!z.object({ customer: z.string() }).safeParse(sectionOf(request, "input")).success) {
    const question = "This script plans only refunds, and needs input.customer. Which customer is it?";
    return { answer: { question, spec: { scope: "", constraints: [], acceptance: [] }, steps: [] } };
  }
  const reasons = sectionOf(request, "why_revise", z.array(z.string()).optional());
  if (!reasons) return plan(FETCH, SORT, draft(""), FLAG, report(["sort", "draft", "flag"]));

  const disputed = orderIdsIn(reasons.join(" ")).join(", ");
  const kept = sectionOf(request, "kept_steps", z.array(z.object({ id: z.string() })).default([]));
  const flagChargebacks = step(
    "chargeback",
    ["sort"],
    `Flag ${disputed} as charged back: the bank has already returned the money.`,
    "each of those orders has been flagged",
    criterion("it was flagged", "tool_called", "shop__flag_order"),
  );
  const wanted = [
    FETCH,
    SORT,
    FLAG,
    draft(` except ${disputed}`),
    flagChargebacks,
    report(["sort", "draft", "flag", "chargeback"]),
  ];
  return plan(...wanted.filter(({ id }) => !kept.some((done) => done.id === id)));
}
