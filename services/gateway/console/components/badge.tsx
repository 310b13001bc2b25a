const WORDS_BY_TONE = {
  good: ["succeeded", "accepted", "accept", "ok", "ready", "checked"],
  busy: ["running", "executing", "judging", "working", "plan", "replan", "continue", "proposed"],
  person: ["waiting", "request", "answer", "unverified"],
  warn: [
    "retry",
    "escalate",
    "escalated",
    "partial",
    "skipped",
    "revise",
    "stalled",
    "backing off",
    "halted",
    "stopped",
    "unread",
  ],
  bad: ["failed", "cancelled", "expired", "refused", "down", "harm"],
};

/** Returns the CSS class for a status or a verdict, so that each word has the same colour on every page. */
export const toneOf = (word: string) =>
  Object.entries(WORDS_BY_TONE).find(([, words]) => words.includes(word))?.[0] ?? "idle";

export const underscoresToSpaces = (word: string) => word.replaceAll("_", " ");

export function Badge({ word }: { word: string }) {
  return <span class={`badge ${toneOf(word)}`}>{underscoresToSpaces(word)}</span>;
}
