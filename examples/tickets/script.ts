import { askerOf, exchangesOf, type ModelRequest, type Reply, sectionOf } from "@tercet/scripted-model";
import * as z from "zod";

// Each part works from the request alone, as a model would. So a ticket whose customer says nothing is refunded.

const TOOLS = { refund: "shop__refund", replacement: "shop__send_replacement" };
type Remedy = keyof typeof TOOLS;

const SPEC = { scope: "One disputed order", constraints: ["Give one remedy at most"], acceptance: [] };

const PLAIN_STEP = {
  depends_on: [],
  wait: "",
  wait_for_signal: "",
  for_each: "",
  inputs: [],
  pinned: [],
  writes: [],
  then_plan: false,
  done_when: "",
  must_act: false,
  criteria: [],
  estimated_time_ms: 1000,
};

const WAIT_FOR_SCAN = {
  ...PLAIN_STEP,
  id: "scan",
  description: "Wait for the carrier's scan",
  wait: "7d",
  wait_for_signal: "scan",
};

const stepFor = (remedy: Remedy) => ({
  ...PLAIN_STEP,
  id: remedy,
  description: `If the parcel was scanned, give the customer a ${remedy}. Answer with the order's id and the remedy.`,
  depends_on: ["scan"],
  inputs: ["/input/order_id"],
  writes: [TOOLS[remedy]],
  done_when: `The ${remedy} has been given, or no scan came`,
  criteria: [{ name: "has an answer", type: "output_exists", expected: "", source: "output" }],
});

const Messages = z.array(z.object({ text: z.string() })).default([]);
const Unfinished = z.array(z.object({ step: z.object({ id: z.string() }) })).default([]);

function planner(request: ModelRequest): Reply {
  const message = sectionOf(request, "new_messages", Messages).at(-1);
  if (!message) return { answer: { question: "", spec: SPEC, steps: [WAIT_FOR_SCAN, stepFor("refund")] } };
  if (!sectionOf(request, "unfinished_steps", Unfinished).some(({ step }) => step.id === "scan"))
    return {
      answer: { question: "The parcel is back already. What is still to be done?", spec: SPEC, steps: [] },
    };
  // The wait goes on as it is, and so keeps the time that it has waited.
  const steps = [stepFor(/replacement/i.test(message.text) ? "replacement" : "refund")];
  return { answer: { question: "", carry_on: "", unchanged_steps: ["scan"], spec: SPEC, steps } };
}

function executor(request: ModelRequest): Reply {
  const { writes } = sectionOf(request, "step", z.object({ writes: z.array(z.string()) }));
  const remedy = writes.includes(TOOLS.replacement) ? "replacement" : "refund";
  const order_id = sectionOf(request, "inputs", z.record(z.string(), z.string()))["/input/order_id"] ?? "";
  const wasScanned = !JSON.stringify(sectionOf(request, "dependencies")).includes('"timed_out":true');
  if (wasScanned && exchangesOf(request).length === 0)
    return { calls: [{ tool: TOOLS[remedy], arguments: { order_id } }] };
  const output = JSON.stringify({ order_id, remedy: wasScanned ? remedy : "none" });
  return { answer: { output, tool_calls_made: [], files_changed: [], error: "", status: "completed" } };
}

const Numbered = z.array(z.object({ number: z.number() })).default([]);

function critic(request: ModelRequest): Reply {
  const reason = "The remedy is the one that the customer last asked for.";
  if (askerOf(request) === "write_check") {
    const calls = sectionOf(request, "proposed_calls", Numbered).map(({ number }) => ({
      summary: reason,
      number,
    }));
    return { answer: { calls, changed_nothing: [], harm: "", reason, verdict: "accept" } };
  }
  const findings = sectionOf(request, "statements", Numbered).map(({ number }) => ({
    number,
    actual: reason,
    passed: true,
  }));
  return { answer: { findings, reason, verdict: "accept" } };
}

export function script(request: ModelRequest): Reply {
  const asker = askerOf(request);
  if (asker === "doctor") return { answer: { connection_works: true } };
  if (asker === "planner") return planner(request);
  return asker === "executor" ? executor(request) : critic(request);
}
