// The console bundles this file, so it imports nothing that runs.
import type { RequestView } from "./request-view.ts";
import type { StepView } from "./run-view.ts";

export { counted, excerpt } from "./text.ts";

// Control characters other than tab and newline, and the marks that reorder text on screen.
const UNSAFE = /(?![\t\n])[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu;

const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Zl}\p{Zp}]/gu;

/** Text from goals, models and tools, with nothing in it that a terminal would act on. Also valid in JSON. */
export function safe(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(UNSAFE, escaped);
}

/** JSON in which nothing can hide, for what a person is to approve. It parses to the same value. */
export function exactly(value: unknown, spaces?: number): string {
  return safe(JSON.stringify(value, null, spaces)).replace(INVISIBLE, escaped);
}

function escaped(character: string): string {
  const units = character.split("").map((unit) => unit.charCodeAt(0).toString(16).padStart(4, "0"));
  return units.map((hex) => `\\u${hex}`).join("");
}

export function duration(ms: number): string {
  if (ms < 1_000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1_000).toFixed(1)} s`;
  if (ms < 3_600_000) return `${Math.floor(ms / 60_000)} min ${Math.floor(ms / 1_000) % 60} s`;
  return `${Math.floor(ms / 3_600_000)} h ${Math.floor(ms / 60_000) % 60} min`;
}

/** A call that waits only because its tool is gated. One that may be a repeat, or was denied before, needs a look of its own. */
export const isGatedCall = ({ kind, cause }: RequestView) => kind === "approval" && cause === "call";

export const dollars = (amount: number) => `$${amount.toFixed(amount >= 10 || amount === 0 ? 2 : 4)}`;

/** As a run's summary counts them: a batch is its items, and a skipped step is done. */
export function progressOf(steps: StepView[]): { done: number; total: number } {
  const batches = new Set(steps.map(({ item_of }) => item_of));
  const counting = steps.filter(({ id }) => !batches.has(id));
  const done = counting.filter(({ status }) => status === "accepted" || status === "skipped");
  return { done: done.length, total: counting.length };
}

/** Begins the reason of a worker whose call is silent and still open. Any other reason is a fault that it is backing off from. */
export const STREAM_HAS_STALLED = "The model's stream has stalled";

export function describeModelWait(service: string, reason: string): string {
  return `The ${service} is ${reason.startsWith(STREAM_HAS_STALLED) ? "waiting" : "backing off"}. ${reason}`;
}
