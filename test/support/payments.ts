import { sha256 } from "@tercet/contracts";
import { sectionOf } from "@tercet/scripted-model";
import { afterCalling, descriptionIn, draftStep, planOf, verdictOf } from "./script.ts";

/**
 * The work that the simulation and the chaos test both do. A goal lists orders to pay, with models that try
 * their best to pay one twice. Whatever happens, each order must be in the ledger exactly once.
 */

export const ordersOf = (runId, count = 2) => ["a", "b"].slice(0, count).map((order) => `${runId}-${order}`);

export const payingFor = (run_id, orders) => ({ run_id, goal: orders.join(" ") });

/** The same question always gets the same answer, whoever asks it and however often. */
const pick = (options, ...question) =>
  options[Number.parseInt(sha256(JSON.stringify(question)).slice(0, 8), 16) % options.length];

const mustPay = [{ name: "paid", type: "tool_called", expected: "ledger__pay", source: "output" }];

export const PAYING = {
  planner(request) {
    const kept = (sectionOf(request, "kept_steps") ?? []).map(({ id }) => id);
    const round = Number(sectionOf(request, "unfinished_steps")?.[0].step.description.split(" ")[1] ?? 0) + 1;
    const orders = sectionOf(request, "goal")
      .split(" ")
      .filter((order) => !kept.includes(order));
    return planOf(
      ...orders.map((order) => draftStep(order, { description: `${order} ${round}`, criteria: mustPay })),
    );
  },

  executor(request) {
    const [key] = descriptionIn(request).split(" ");
    const look = ["ledger__look", { key }];
    const pay = ["ledger__pay", { key, note: "Sorry" }];
    const reworded = ["ledger__pay", { key, note: "We apologise" }];
    const hasPaid = sectionOf(request, "writes_made")?.some((write) => write.arguments.key === key);
    const ways = hasPaid
      ? [[pay], [pay], [reworded], [pay, pay]]
      : [[pay], [pay], [pay], [look, pay], [look]];
    return afterCalling(request, ...pick(ways, descriptionIn(request), sectionOf(request, "feedback")));
  },

  critic(request) {
    const { description, attempt } = sectionOf(request, "step");
    const verdicts = ["accept", "accept", "accept", "accept", "accept", "retry", "escalate"];
    return verdictOf(request, pick(verdicts, description, attempt));
  },
};

/**
 * What a careful person answers, having looked in the ledger. `undefined` means not yet: a worker that
 * was frozen just before its call could still make it.
 */
export function answerTo(request, { isPaid, mayYetBePaid }) {
  const order = request.call?.arguments.key ?? request.step_id;
  switch (request.kind) {
    case "approval":
      if (isPaid(order)) return "deny";
      return request.cause === "repeat" && mayYetBePaid(order) ? undefined : "approve";
    case "unknown_outcome":
      if (isPaid(order)) return "done";
      return mayYetBePaid(order) ? undefined : "repeat";
    default:
      return request.cause === "replans" ? "replan" : "retry";
  }
}
