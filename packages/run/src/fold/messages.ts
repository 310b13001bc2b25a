import type { EventOf, Message } from "@tercet/contracts";
import type { Run } from "../state/run.ts";

/** Several orchestrators may log commands in another order than the bus stored them. */
export const inOrderSent = <Sent extends { sent_at: string }>(list: Sent[]) =>
  list.toSorted((a, b) => Date.parse(a.sent_at) - Date.parse(b.sent_at));

/** An unread message calls for the planner, as an escalation does. */
export function withMessages(run: Run, messages: Message[]): Run {
  const calls = messages
    .filter(({ is_read }) => !is_read)
    .map(({ principal, text }) => ({
      reason: `${principal} said: ${text}`,
      by_person: false,
      is_message: true,
    }));
  return {
    ...run,
    messages: inOrderSent([...run.messages, ...messages]),
    escalations: [...run.escalations, ...calls],
  };
}

export function withReceivedMessage(
  run: Run,
  { command_id, principal, text, sent_at }: EventOf<"message_received">,
): Run {
  return {
    ...withMessages(run, [{ id: command_id, principal, text, sent_at, is_read: false }]),
    is_planner_out_of_date: true,
  };
}

/** A final review that did not know the messages is made again. */
export function withMessagesRead(run: Run): Run {
  return {
    ...run,
    messages: run.messages.map((message) => ({ ...message, is_read: true })),
    escalations: run.escalations.filter(({ is_message }) => !is_message),
    final_review: undefined,
  };
}
