import type { Message } from "@tercet/contracts";

/** The section that shows a role what its run has been told. */
export function messageSections(messages: Message[] = []) {
  return { messages: messages.map(({ principal, text }) => ({ from: principal, text })) };
}
