import type { Prompt } from "@tercet/contracts";

/** The text of a conversation's first message, as a person reads it. */
export const firstMessageOf = ({ preamble, text }: Prompt) => (preamble ? `${preamble}\n\n${text}` : text);
