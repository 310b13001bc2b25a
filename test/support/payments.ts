import { sha256 } from "@tercet/base";
import { exchangesOf, sectionOf } from "@tercet/scripted-model";
import {
  calling,
  callStep,
  descriptionIn,
  done,
  draftStep,
  goalOf,
  planOf,
  verdictOf,
  writeVerdictOf,
} from "./script.ts";

/**
 * The work that the simulation and the chaos test both do. Tools fail after they write, lists have duplicates, two runs
 * go for one order, and models try their best to pay twice. Whatever happens, each order must be paid exactly once.
 */

/** The same question always gets the same answer, whoever asks it and however often. */
const pick = (options, ...question) =>
  options[Number.parseInt(sha256(JSON.stringify(question)).slice(0, 8), 16) % options.length];

const MISHAPS = [
  ...Array(6).fill([]),
  ["fails_after"],
  ["fails_after"],
  ["answers_late"],
  ["writes_late"],
  ["fails_before"],
  ["declines"],
  ["fails_before", "fails_after"],
];

/** An order's name ends with its tool: `pay` has no identity, `refund` has one, and `checked_refund` a confirm too. */
export const toolFor = (order) => `bank__${order.split("-").at(-1)}`;

/** The control: nothing is wrong with its tool, its data or its model, so only a fault can raise a request about a write. */
export const isCalm = (order) => order.includes("-calm-");

export const argumentsFor = (order) => ({
  order,
  note: "Sorry",
  mishaps: isCalm(order) ? [] : pick(MISHAPS, order),
});

/** The goals of one case, and the orders that they must pay. */
export function caseOf(name, orderCount = 2) {
  const kind = pick(["planned", "planned", "batch", "two_runs", "calm"], name, "kind");
  const tool = pick([...(kind === "two_runs" ? [] : ["pay"]), "refund", "checked_refund"], name, "tool");
  const orders = ["a", "b"]
    .slice(0, orderCount)
    .map((letter) => `${name}${kind === "calm" ? "-calm" : ""}-${letter}-${tool}`);
  const planned = { run_id: name, goal: orders.join(" ") };
  const batchOf = (run_id, listed) => ({
    ...goalOf(callStep("each", `bank__${tool}`, { $from: "/item" }, { for_each: "/input" })),
    run_id,
    input: listed.map(argumentsFor),
  });
  const goals = {
    planned: [planned],
    calm: [planned],
    batch: [batchOf(name, [orders[0], ...orders])],
    two_runs: [planned, batchOf(`${name}-twin`, [orders[0]])],
  }[kind];
  return { kind, orders, goals };
}

/** Marks a payment that the write check rejects, and that must never reach the bank. */
export const WRONG_NOTE = "Wrong payee";

export const PAYING = {
  planner(request) {
    const kept = (sectionOf(request, "kept_steps") ?? []).map(({ id }) => id);
    const round = Number(sectionOf(request, "unfinished_steps")?.[0].step.description.split(" ")[1] ?? 0) + 1;
    const orders = sectionOf(request, "goal")
      .split(" ")
      .filter((order) => !kept.includes(order));
    const mustPay = (order) => [
      { name: "paid", type: "tool_called", expected: toolFor(order), source: "output" },
    ];
    return planOf(
      ...orders.map((order) =>
        draftStep(order, { description: `${order} ${round}`, criteria: mustPay(order) }),
      ),
    );
  },

  executor(request) {
    const [order] = descriptionIn(request).split(" ");
    const look = ["bank__find", { order }];
    const pay = [toolFor(order), argumentsFor(order)];
    const reworded = [toolFor(order), { ...argumentsFor(order), note: "We apologise" }];
    const hasPaid = sectionOf(request, "writes_made")?.some((write) => write.arguments.order === order);
    // Without an identity, nothing can tell a second payment in other words from a new one that the step needs.
    const twice = [pay, order.endsWith("pay") ? pay : reworded];
    const ways = hasPaid
      ? [[pay], [pay], [reworded], [pay, pay]]
      : [[pay], [pay], [pay], [look, look, pay], [look], twice];
    const question = [descriptionIn(request), sectionOf(request, "feedback")];
    const slips = pick(
      [[], [], [], [[toolFor(order), { ...argumentsFor(order), note: WRONG_NOTE }]]],
      ...question,
      "slip",
    );
    const calls = [...slips, ...(isCalm(order) ? [look, look, pay] : pick(ways, ...question))];
    const exchanges = exchangesOf(request);
    const last = exchanges.at(-1);
    const triesAgain = exchanges.length === calls.length && !last.ok && !/denied/.test(last.text);
    const next = triesAgain ? pick([pay, reworded], ...question, "again") : calls[exchanges.length];
    // Two reads in a row are asked for in one turn, and so are made at the same time.
    if (next === look && calls[exchanges.length + 1] === look)
      return { calls: [...calling(...look).calls, ...calling(...look).calls] };
    return next ? calling(...next) : done(last.text);
  },

  // It lets every repeat through, so that the ledger alone must stop those.
  write_check(request) {
    const isWrong = sectionOf(request, "proposed_calls").some((call) => call.arguments.note === WRONG_NOTE);
    const { description, attempt } = sectionOf(request, "step");
    if (isWrong && !isCalm(description) && pick([true, false, false], description, attempt, "harm"))
      return writeVerdictOf(request, "escalate", { harm: "It looks like a double payment." });
    return writeVerdictOf(request, isWrong ? "retry" : "accept");
  },

  critic(request) {
    const { description, attempt } = sectionOf(request, "step");
    const verdicts = [
      "accept",
      "accept",
      "accept",
      "accept",
      "accept",
      "retry",
      isCalm(description) ? "retry" : "escalate",
    ];
    const { answer } = verdictOf(request, pick(verdicts, description, attempt));
    const findsHarm = answer.verdict === "escalate" && pick([true, false], description, "harm");
    return { answer: { ...answer, harm: findsHarm ? "It looks like a double payment." : "" } };
  },
};

/**
 * What a hurried person answers. They approve, unread, everything that is not marked as a possible repeat. They open
 * the bank's books only when the request does not say whether the order was paid. `undefined` means not yet.
 */
export function answerTo({ id, kind, cause, call, earlier_writes = [] }, books) {
  if (kind === "review") return cause === "replans" || cause === "harm" ? "replan" : "retry";
  if (kind === "approval" && cause !== "repeat") return "approve";
  const { order } = call.arguments;
  const [first] = earlier_writes;
  const isAboutIt = first?.arguments.order === order;
  if ((isAboutIt && first.outcome === "succeeded") || books.isPaid(order))
    return kind === "unknown_outcome" || (isAboutIt && !id.endsWith("3")) ? "done" : "deny";
  if (books.mayYetBePaid(order)) return undefined;
  return kind === "approval" ? "approve" : "repeat";
}

/** A person was asked whether an order had been paid, and neither had `confirm` looked nor did the request show a payment. */
export function wasAskedWithoutLooking({ kind, call, message }) {
  return (
    kind === "unknown_outcome" &&
    call.tool === "bank__checked_refund" &&
    !/bank__status|Its result/.test(message)
  );
}
