import { expect, test } from "vitest";
import { loadOrchestratorConfig } from "./orchestrator-config.ts";

const source = { stream: "ORDERS", subject: "orders.disputed", run_id: { $from: "/event/id" } };
const load = (trigger, blueprints) =>
  loadOrchestratorConfig(
    { folder: ".", path: "t.yaml", sections: { triggers: { t: trigger }, blueprints } },
    {},
  ).triggers.get("t");

test("a trigger takes only new events by default, and its blueprint's input is left for each event to fill", () => {
  const blueprints = { strict: { input: { type: "object", required: ["id"] } } };
  expect(load({ ...source, goal: "Go", blueprint: "strict" }, blueprints)).toMatchObject({
    start: "new",
    input: { $from: "/event" },
  });
});

test.each([
  [{}, "triggers.t.goal is required"],
  [{ goal: "Go", signal: "scan" }, 'has no field "goal"'],
  [{ goal: "Go", blueprint: "none" }, 'blueprint "none" is not in'],
  [{ goal: "Go", run_id: ["always-the-same"] }, "run_id must take something from the event"],
  [{ goal: "Go", input: { id: { $from: "/order_id" } } }, "input may point only to /event"],
  [{ goal: "Go", subject: "orders.>.x" }, "subject must be a NATS subject"],
  [{ signal: "scan", stream: "A.B" }, "stream must be the name of a JetStream stream"],
  [{ signal: "scan", start: "yesterday" }, "start must be"],
])("%j is refused when the orchestrator starts", (fields, problem) => {
  expect(() => load({ ...source, ...fields })).toThrow(problem);
});
