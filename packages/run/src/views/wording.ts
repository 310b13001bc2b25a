// The console bundles this file, so it and its imports use only what a browser can load.
import { ExactNumber, excerpt, formatDollars, type Json, toVisibleJson } from "@tercet/base/browser";
import type {
  RequestView,
  RunStatus,
  RunView,
  SetupResult,
  StepView,
  Verdict,
  Wait,
  WaitView,
} from "@tercet/contracts";

export { plansTheRest } from "../state/continuations.ts";
export { describeActivity } from "./describe-activity.ts";
export { describeFieldType, type FormField, formFieldsOf } from "./form-fields.ts";
export { withLiveUsage } from "./live-usage.ts";

/**
 * A call that waits only because its tool needs approval. A call that may be a repeat, or was denied before, is never
 * approved in bulk.
 */
export const isGatedCall = ({ kind, cause }: RequestView) => kind === "approval" && cause === "call";

/** As a run's summary counts them: a batch is its items. */
export function countedStepsOf(steps: StepView[]): StepView[] {
  const batches = new Set(steps.map(({ item_of }) => item_of));
  return steps.filter(({ id }) => !batches.has(id));
}

/** A skipped step counts as done. */
export function progressOf(steps: StepView[]): { done: number; total: number } {
  const counting = countedStepsOf(steps);
  const done = counting.filter(({ status }) => status === "accepted" || status === "skipped");
  return { done: done.length, total: counting.length };
}

/**
 * How `waiting_for_model` begins when a model call is still open but sends nothing. Any other reason is an error, from
 * which the worker is backing off.
 */
export const STREAM_HAS_STALLED = "The model's stream has stalled";

const BACKING_OFF = "backing off";

export function describeModelWait(service: string, reason: string): string {
  return `The ${service} is ${reason.startsWith(STREAM_HAS_STALLED) ? "waiting" : BACKING_OFF}. ${reason}`;
}

type Judgement = Pick<Verdict, "verdict" | "judged_by" | "overruled" | "criteria_results">;

/** Says so if a verdict was not the model's free choice. */
export function describeWhatForcedVerdict({
  verdict,
  judged_by,
  overruled,
  criteria_results,
}: Judgement): string | undefined {
  const hasFailedCheck = criteria_results.some(({ passed, by_model }) => !passed && !by_model);
  if (overruled)
    return `forced by ${hasFailedCheck ? "a failed check" : "a failed criterion"}, though the model said accept`;
  // Only the model chooses to escalate a step, so no check has forced that.
  if (!hasFailedCheck || judged_by === "checks" || verdict === "escalate") return undefined;
  return verdict === "accept" ? "in spite of a failed check" : "a failed check ruled out accept";
}

export const describeSetupCommand = ({ command, inferred_from }: SetupResult) =>
  inferred_from === undefined ? command : `${command}, inferred from ${inferred_from}`;

/** What a step waits for, as it is written in a plan. */
export function describeWait({ for: duration, until, signal, timeout }: Wait): string {
  if (signal) return `for the signal ${signal}${timeout ? `, at most ${timeout}` : ""}`;
  return until
    ? `until ${typeof until === "string" ? until : `the time at ${until.$from}`}`
    : `for ${duration}`;
}

/** What a step that is waiting now waits for. */
export function describeOpenWait({ signal, until }: Partial<Pick<WaitView, "signal" | "until">>): string {
  if (!signal) return `until ${until}`;
  return `for the signal ${signal}${until ? `, until ${until} at the latest` : ""}`;
}

/** Whether the run will move again with no person's help. */
export const movesByItself = (status: RunStatus | undefined) =>
  status === "queued" || status === "running" || status === "sleeping";

const OUTLINE_LENGTH = 1_500;
const OUTLINE_TEXT_LENGTH = 120;
const OUTLINE_LIST_LENGTH = 3;

/** JSON in which each long text and list is cut by itself, so that a long message hides no customer's number after it. */
export function outlineOf(value: Json): string {
  const shorten = (part: Json): Json => {
    if (typeof part === "string") return excerpt(part, OUTLINE_TEXT_LENGTH);
    if (Array.isArray(part))
      return part.length > OUTLINE_LIST_LENGTH ? `(a list of ${part.length})` : part.map(shorten);
    if (typeof part !== "object" || part === null || part instanceof ExactNumber) return part;
    return Object.fromEntries(Object.entries(part).map(([key, inner]) => [key, shorten(inner)]));
  };
  return excerpt(toVisibleJson(typeof value === "string" ? value : shorten(value)), OUTLINE_LENGTH);
}

/** A goal's input, as a request is shown with it. */
export const outlineOfInput = (input: Json | undefined) =>
  input === undefined || input === null ? null : outlineOf(input);

/** One word for a run that is not moving although it should. Waiting for its turn is no stall. */
export function wordForStalls(status: RunStatus, stalls: string[]): string | undefined {
  if (stalls.length === 0 || status === "queued") return undefined;
  return stalls.every((text) => text.includes(` is ${BACKING_OFF}. `)) ? BACKING_OFF : "stalled";
}

/** The parts are rounded so that they add up to the total as `formatDollars` shows it. */
export function describeCostByRole(total: number, byRole: RunView["usage_by_role"]): string {
  const shownTotal = formatDollars(total);
  const digits = shownTotal.split(".")[1]?.length ?? 0;
  const parts = Object.entries(byRole).map(([role, { cost_usd }]) => {
    const exact = cost_usd * 10 ** digits;
    return { role, units: Math.floor(exact), remainder: exact % 1 };
  });
  const missing = Number(shownTotal.replace(/\D/g, "")) - parts.reduce((sum, { units }) => sum + units, 0);
  for (const part of parts.toSorted((a, b) => b.remainder - a.remainder).slice(0, Math.max(missing, 0)))
    part.units++;
  return parts.map(({ role, units }) => `${role} $${(units / 10 ** digits).toFixed(digits)}`).join(" + ");
}
