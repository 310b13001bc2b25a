import { type ModelRequest, type Reply, sectionOf } from "@tercet/scripted-model";
import * as z from "zod";
import {
  Call,
  callsIn,
  Due,
  daysSince,
  descriptionOf,
  Output,
  orderIdsIn,
  WINDOW_DAYS,
} from "./script-data.ts";

const Result = z.object({ status: z.string(), output: z.unknown(), error: z.string().optional() });

const ordersIn = (output: unknown) => z.object({ orders: z.array(Due) }).safeParse(output).data?.orders ?? [];

function opinion(request: ModelRequest, verdict: string, reason: string): Reply {
  const statements = sectionOf(request, "statements", z.array(z.object({ number: z.number() })).default([]));
  const findings = statements.map(({ number }) => ({ number, actual: reason, passed: verdict === "accept" }));
  return { answer: { findings, harm: "", reason, verdict } };
}

export function critic(request: ModelRequest): Reply {
  const calls = callsIn(request).filter((call) => !call.stopped_by_write_check);
  const result = sectionOf(request, "result", Result);
  const idsOf = (some: typeof calls) => some.map((call) => call.arguments.order_id).join(", ");

  const disputed = idsOf(calls.filter((call) => call.result.includes('"status":"chargeback"')));
  if (disputed)
    return opinion(
      request,
      "escalate",
      `The bank has charged back ${disputed}, so a refund would pay twice.`,
    );
  const denied = idsOf(calls.filter((call) => call.denied));
  if (denied) return opinion(request, "escalate", `The refund of ${denied} was denied.`);
  if (result.status !== "completed")
    return opinion(request, "retry", result.error ?? "The step was not completed.");

  const description = descriptionOf(request);
  const { orders = [] } = Output.safeParse(result.output).data ?? {};
  if (/^(Fetch|Find)/.test(description)) {
    const returned = orderIdsIn(calls.map((call) => call.result).join());
    return opinion(request, "accept", `The shop returned these ${returned.length} orders.`);
  }
  if (description.startsWith("Report"))
    return opinion(request, "accept", "The report matches what it was given.");
  if (description.startsWith("Tag")) {
    const wrong = orders.find(
      ({ placed_on, eligible }) => eligible !== daysSince(placed_on, request) <= WINDOW_DAYS,
    );
    if (!wrong) return opinion(request, "accept", "Every tag agrees with the order's date.");
    const age = daysSince(wrong.placed_on, request);
    return opinion(
      request,
      "retry",
      `${wrong.order_id} was placed ${age} days ago. Count from that day, not from delivery.`,
    );
  }
  const written = idsOf(calls.filter(({ tool }) => tool !== "shop__get_payment"));
  const kind = description.startsWith("Draft")
    ? "draft"
    : description.startsWith("Send")
      ? "refund or flag"
      : "flag";
  return opinion(
    request,
    "accept",
    written ? `The journal shows a ${kind} for ${written}.` : `No order needed a ${kind}.`,
  );
}

export function finalReview(request: ModelRequest): Reply {
  const steps = sectionOf(request, "steps", z.array(z.object({ id: z.string(), output: z.unknown() })));
  const orders = ordersIn(steps.find(({ id }) => id === "fetch" || id === "find")?.output);
  const writes = sectionOf(
    request,
    "writes_made",
    z.array(Call.pick({ tool: true, arguments: true })).default([]),
  );
  const outcomes = writes.filter(({ tool }) => tool !== "shop__draft_refund_email");
  const missed = orders.filter(
    ({ order_id }) => outcomes.filter((write) => write.arguments.order_id === order_id).length !== 1,
  );
  if (missed.length === 0) return opinion(request, "accept", "Each order has one refund or one flag.");
  return opinion(
    request,
    "escalate",
    `Not handled exactly once: ${missed.map(({ order_id }) => order_id).join(", ")}.`,
  );
}
