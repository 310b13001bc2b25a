import { fileURLToPath } from "node:url";
import {
  completeStep,
  exchangesOf,
  planReply,
  rulingReply,
  sectionOf,
  stepReply,
} from "@tercet/scripted-model";
import { callsFor, replyTo, ticketOf } from "./retail-data.mjs";

// The goals of a shop's support desk, and what Tercet's roles answer about them.

export const retailServer = (env = {}) => ({
  command: process.execPath,
  args: [fileURLToPath(new URL("retail-server.mjs", import.meta.url))],
  env,
});

export const ticketGoal = (n) => ({
  goal: "Deal with this support ticket under the shop's policy, and write the reply to the customer.",
  input: ticketOf(n),
});

export const batchGoal = (numbers) => ({
  goal: "Deal with each of these support tickets under the shop's policy, and write the replies to the customers.",
  input: { tickets: numbers.map(ticketOf) },
});

/** The ways in which a model may share a ticket's calls out among its turns. */
export const GROUPINGS = {
  "one call a turn": (lists) => lists.flat().map((call) => [call]),
  "one read a turn": (lists) => [
    ...lists
      .slice(0, -1)
      .flat()
      .map((call) => [call]),
    lists.at(-1),
  ],
  "several reads a turn": (lists) => lists,
};

/** The turn that follows this many calls, or nothing once all are made. */
export function nextCalls(turns, callsMade) {
  let count = 0;
  return turns.find((calls) => {
    count += calls.length;
    return count > callsMade;
  });
}

const SPEC = {
  scope:
    "Do what each ticket asks, as far as the shop's policy allows, and write the reply. Nothing else in the account is changed.",
  constraints: [
    "Act only on the account of the customer who wrote the ticket.",
    "Follow the shop's support policy.",
  ],
  acceptance: [
    "Every request in a ticket was carried out, or the reply says why it could not be.",
    "Each reply states what was done, with order numbers and amounts.",
  ],
};

function planFor(request) {
  const isBatch = "tickets" in sectionOf(request, "input");
  const needed = [
    ...new Set(
      callsFor(0)
        .flat()
        .map(({ tool }) => tool),
    ),
  ];
  const step = completeStep({
    id: "resolve",
    description:
      "Deal with the support ticket. Find the customer by the ticket's email address, and read their orders and the products concerned. Check each request against the shop's policy, including the order's status, the date of delivery and whether the new variants are available. Make the changes that the policy allows, with the payment method that the ticket names. Output the reply to the customer, with order numbers and amounts, and say what could not be done and why.",
    ...(isBatch ? { for_each: "/input/tickets" } : { inputs: ["/input"] }),
    // The planner can read what one ticket needs. For a batch it allows every change.
    writes: isBatch ? ["shop__*"] : needed.slice(-2),
    done_when:
      "Each request in the ticket was carried out or refused under the policy, and the reply says so.",
    must_act: true,
    criteria: [
      { name: "customer looked up", type: "tool_called", expected: "shop__get_customer" },
      { name: "has a reply", type: "output_exists" },
    ],
  });
  const namesTools = "tools" in request.output_config.format.schema.properties.steps.items.properties;
  return planReply(SPEC, [namesTools ? { ...step, tools: needed } : step]);
}

const REASON =
  "The record shows the delivery within 30 days, both new variants available, and the second order still pending.";
const accept = (request) =>
  rulingReply(request, {
    verdict: "accept",
    reason: REASON,
    summary:
      "Changes the customer's order as her ticket asks, which the order's status and the product records allow.",
  });

export const retailRoles = (group) => ({
  planner: planFor,
  executor(request) {
    const { id } = sectionOf(request, "item")?.value ?? sectionOf(request, "inputs")["/input"];
    const n = Number(id.slice(2));
    const made = exchangesOf(request);
    const calls = nextCalls(group(callsFor(n)), made.length);
    return calls
      ? { calls }
      : stepReply(replyTo(n), { tool_calls_made: [...new Set(made.map(({ tool }) => tool))] });
  },
  write_check: accept,
  critic: accept,
  final_review: accept,
});
