import {
  asText,
  countWithNoun,
  escapeControlCharacters,
  excerpt,
  formatDollars,
  formatDuration,
  isJsonObject,
  type Json,
  toVisibleJson,
  withCommas,
} from "@tercet/base";
import { DEFAULT_SPECIALIST, type RunView, type StepView } from "@tercet/contracts";
import { describeOpenWait, describeWait } from "@tercet/run";
import { formatStatus, indent, type Paint, safeLine } from "./style.ts";

/** Someone who came through npm has no `tercet` on their PATH. */
export const commandName = () => (process.env.npm_command ? "npx tercet" : "tercet");

const ITEM_EXCERPT = 100;

const STATUS_MARKS: Partial<Record<StepView["status"], string>> = {
  accepted: "✓",
  failed: "✗",
  cancelled: "✗",
  waiting: "?",
  sleeping: "…",
  unverified: "?",
  escalated: "↑",
  replaced: "↑",
  skipped: "-",
  executing: "▸",
  judging: "▸",
};

/** Formats a run's status, time and cost on one line. */
export function formatHeadline(run: RunView, paint: Paint): string {
  const { input_tokens, output_tokens, model_calls, unpriced_calls, cost_usd } = run.usage;
  const elapsedMs = (run.ended_at ? Date.parse(run.ended_at) : Date.now()) - Date.parse(run.started_at);
  const unpricedNote =
    unpriced_calls > 0 ? `, and ${countWithNoun(unpriced_calls, "call")} with no known price` : "";
  const tokens = withCommas(input_tokens + output_tokens);
  const usageText =
    model_calls === 0 ? "no model calls" : `${tokens} tokens · ${formatDollars(cost_usd)}${unpricedNote}`;
  return `${formatStatus(run.status, paint)} ${paint("bold", run.run_id)} ${paint("dim", `· ${formatDuration(elapsedMs)} · ${usageText}`)}`;
}

/** `progress` says what is happening in the step now. */
export function formatStepRow(
  step: StepView,
  { idWidth, progress }: { idWidth: number; progress?: string },
  paint: Paint,
): string {
  const notes = [
    ...(step.specialist === DEFAULT_SPECIALIST ? [] : [step.specialist]),
    ...(step.wait ? [`waits ${safeLine(describeWait(step.wait))}`] : []),
    ...(step.attempts > 1 ? [`attempt ${step.attempts}`] : []),
    ...(step.accepted_by === "person" ? ["by a person, not verified"] : []),
  ];
  const note = notes.length > 0 ? `(${notes.join(", ")}) ` : "";
  const name = `${STATUS_MARKS[step.status] ?? "·"} ${step.id.padEnd(idWidth)}`;
  const description = step.item_of ? excerpt(JSON.stringify(step.item), ITEM_EXCERPT) : step.description;
  return `${name}  ${formatStatus(step.status, paint, 9)}  ${note}${progress ? `${safeLine(progress)} · ` : ""}${step.active_task ? `now: ${safeLine(step.active_task)}` : paint("dim", safeLine(description))}`;
}

/** Says what each open wait is for, and how to end it. */
export function describeWaits({ run_id, waits }: RunView): string[] {
  return waits.map((wait) => {
    const advice = wait.signal ? ` To send it: ${commandName()} signal ${run_id} ${wait.signal}` : "";
    return `Step ${wait.step_id} waits ${describeOpenWait(wait)}.${advice}`;
  });
}

export function idWidthOf(steps: StepView[]): number {
  return Math.min(24, Math.max(0, ...steps.map(({ id }) => id.length)));
}

/**
 * Formats the run's output for a person. A single output is shown alone, and several outputs are shown under
 * their steps' ids.
 */
export function formatAnswer({ output, result }: RunView): string | undefined {
  // A result is for a program, so it is always JSON.
  if (result !== null) return toVisibleJson(result, 2);
  const outputs = Object.entries(output ?? {});
  const texts = outputs.map(([id, value]) =>
    outputs.length > 1 ? `${id}:\n${indent(formatOutput(value), 2)}` : formatOutput(value),
  );
  return texts.length > 0 ? escapeControlCharacters(texts.join("\n\n")) : undefined;
}

/** Many tools wrap their text in an object with one field, so such an object is shown as its text. */
function formatOutput(value: Json): string {
  const [only, second] = isJsonObject(value) ? Object.entries(value) : [];
  const isWrapped = only && !second && ["content", "text", "result"].includes(only[0]);
  return asText(isWrapped ? only[1] : value);
}

/** Says which calls a stepped run expects from its caller next. */
export function describeNextCalls({ run_id, next_calls }: RunView): string[] {
  if (next_calls.length === 0) return [];
  const calls = next_calls.map(({ action, step_id }) => `${action} ${step_id}`).join(", ");
  return [`The run waits for its caller to: ${calls}. To end it: tercet cancel ${run_id}`];
}
