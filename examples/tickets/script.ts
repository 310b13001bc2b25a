import {
  askerOf,
  completeStep,
  exchangesOf,
  type ModelRequest,
  planReply,
  questionReply,
  type Reply,
  rulingReply,
  sectionOf,
  stepReply,
} from "@tercet/scripted-model";
import * as z from "zod";

// The planner and the executor work from the request alone, as a model would. So a ticket whose customer says nothing is
// refunded. The critic accepts everything.

const TOOLS = { refund: "shop__refund", replacement: "shop__send_replacement" };

const SPEC = { scope: "One disputed order", constraints: ["Give one remedy at most"], acceptance: [] };

const WAIT_FOR_SCAN = completeStep({
  id: "scan",
  description: "Wait for the carrier's scan",
  wait: "7d",
  wait_for_signal: "scan",
});

const stepFor = (remedy: keyof typeof TOOLS) =>
  completeStep({
    id: remedy,
    description: `If the parcel was scanned, give the customer a ${remedy}. Answer with the order's id and the remedy.`,
    depends_on: ["scan"],
    inputs: ["/input/order_id"],
    writes: [TOOLS[remedy]],
  });

const Messages = z.array(z.object({ text: z.string() })).default([]);
const Steps = z.array(z.object({ step: z.object({ id: z.string() }) })).default([]);

function planner(request: ModelRequest): Reply {
  const message = sectionOf(request, "new_messages", Messages).at(-1);
  if (!message) return planReply(SPEC, [WAIT_FOR_SCAN, stepFor("refund")]);
  const unfinished = sectionOf(request, "unfinished_steps", Steps).map(({ step }) => step.id);
  if (unfinished.length === 0) return questionReply("This ticket is settled. What is still to be done?");
  const remedy = /replacement/i.test(message.text) ? "replacement" : "refund";
  // A wait that is still open goes on as it is, and so keeps the time that it has waited.
  return planReply(SPEC, [stepFor(remedy)], unfinished.includes("scan") ? ["scan"] : []);
}

function executor(request: ModelRequest): Reply {
  const { writes } = sectionOf(request, "step", z.object({ writes: z.array(z.string()) }));
  const remedy = writes.includes(TOOLS.replacement) ? "replacement" : "refund";
  const order_id = sectionOf(request, "inputs", z.record(z.string(), z.string()))["/input/order_id"] ?? "";
  const wasScanned = !JSON.stringify(sectionOf(request, "dependencies")).includes('"timed_out":true');
  if (wasScanned && exchangesOf(request).length === 0)
    return { calls: [{ tool: TOOLS[remedy], arguments: { order_id } }] };
  return stepReply(JSON.stringify({ order_id, remedy: wasScanned ? remedy : "none" }));
}

export function script(request: ModelRequest): Reply {
  const asker = askerOf(request);
  if (asker === "doctor") return { answer: { connection_works: true } };
  if (asker === "planner") return planner(request);
  return asker === "executor" ? executor(request) : rulingReply(request, { verdict: "accept" });
}
