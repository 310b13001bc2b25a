import { excerpt, formatDollars, withCommas } from "@tercet/base";
import type { RunActivity, RunEvent, RunView } from "@tercet/contracts";
import { type CallOfTask, describeCallSummary, describeEvent } from "@tercet/run";
import { type Batches, isItemOfLargeBatch, isLargeBatch } from "./batches.ts";
import { formatLine, isShownWhileFollowing } from "./event-lines.ts";
import { LineFolder } from "./line-folder.ts";
import { Reminders } from "./reminders.ts";
import { type Paint, safeLine } from "./style.ts";

type PlacedCall = { call: CallOfTask; stepId: string; runCostUsd: number };

export type Happening = { at: string } & ({ event: RunEvent } | PlacedCall);

export interface ProgressUpdate {
  /** Its usage includes that of the open tasks. */
  run: RunView;
  activity: RunActivity;
  batches: Batches;
  /** What is new since the last update, in order. */
  happenings: Happening[];
}

/** `tercet events` has the whole text. */
const LINE_EXCERPT = 2_000;
const COST_INTERVAL_MS = 10_000;
const SUMMARY_INTERVAL_MS = 30_000;

/** Turns a run's updates into the lines that scroll by while someone follows the run. */
export class ProgressLines {
  readonly #paint: Paint;
  readonly #hasLiveTable: boolean;
  readonly #folder = new LineFolder({ mostAlike: 3, mostInGroup: 20 });
  readonly #reminders = new Reminders();
  /** A request that was withdrawn or has expired is no longer in the run's view. */
  readonly #stepOfRequest = new Map<string, string | undefined>();
  #toldCost = formatDollars(0);
  #costToldAtMs: number | undefined;
  #summarisedAtMs: number | undefined;
  #nowMs = 0;

  constructor(paint: Paint, { hasLiveTable }: { hasLiveTable: boolean }) {
    this.#paint = paint;
    this.#hasLiveTable = hasLiveTable;
  }

  take(update: ProgressUpdate, now: Date): string[] {
    const { run, batches, happenings } = update;
    this.#nowMs = now.getTime();
    this.#costToldAtMs ??= this.#nowMs;
    this.#summarisedAtMs ??= this.#nowMs;
    const lines = happenings.flatMap((happening) =>
      "event" in happening ? this.#takeEvent(happening.event, update) : this.#takeCall(happening, batches),
    );
    for (const { id, step_id } of run.requests) this.#stepOfRequest.set(id, step_id ?? undefined);
    const summaries = this.#nowMs - this.#summarisedAtMs >= SUMMARY_INTERVAL_MS ? this.takeSummaries() : [];
    return [...lines, ...summaries, ...(this.#hasLiveTable ? [] : this.#takeReminders(update, now))];
  }

  /** Says how many lines have been folded since this was last called. */
  takeSummaries(): string[] {
    this.#summarisedAtMs = this.#nowMs;
    return this.#folder.takeSummaries().map(([label, text]) => this.#format(label, text));
  }

  #takeEvent(event: RunEvent, { run, batches }: ProgressUpdate): string[] {
    if (event.type === "request_raised") this.#stepOfRequest.set(event.request.id, event.request.step_id);
    if (event.type === "step_accepted" && isLargeBatch(event.step_id, batches)) {
      const count = withCommas(batches.itemsOfBatch.get(event.step_id)?.length ?? 0);
      return [...this.takeSummaries(), this.#format("batch", `${event.step_id}: all ${count} items done`)];
    }
    const batchId = batches.batchOfItem.get(this.#stepIdOf(event, run) ?? "");
    if (
      !isShownWhileFollowing(event, { hasLiveTable: this.#hasLiveTable, isAboutItem: batchId !== undefined })
    )
      return [];
    const [label, text] = describeEvent(event);
    if (batchId !== undefined) {
      const call = event.type === "request_raised" ? event.request.call : undefined;
      const isAdmitted = this.#folder.admit({ label, subject: batchId, likeness: call?.tool ?? text });
      return isAdmitted ? [this.#format(label, text)] : [];
    }
    const warnings = event.type === "run_started" ? run.warnings : [];
    return [
      ...this.takeSummaries(),
      ...warnings.map((warning) => this.#paint("yellow", safeLine(`Warning: ${warning}`))),
      this.#format(label, text),
    ];
  }

  #stepIdOf(event: RunEvent, { answers }: RunView): string | undefined {
    if ("step_id" in event) return event.step_id;
    if (event.type === "request_raised") return event.request.step_id;
    if (event.type === "verdict_recorded") return event.verdict.step_id;
    if (event.type === "result_recorded") return event.result.step_id;
    if (!("request_id" in event)) return undefined;
    // The request may have been raised before the time from which the run is followed.
    return (
      this.#stepOfRequest.get(event.request_id) ??
      answers.find(({ request_id }) => request_id === event.request_id)?.step_id
    );
  }

  #takeCall({ call, stepId, runCostUsd }: PlacedCall, batches: Batches): string[] {
    if (isItemOfLargeBatch(stepId, batches)) {
      const subject = batches.batchOfItem.get(stepId) ?? "";
      if (call.outcome !== "failed" || !this.#folder.admit({ label: "call", subject, likeness: call.detail }))
        return [];
    }
    return [this.#format("call", `${stepId}: ${describeCallSummary(call)}`) + this.#takeCostNote(runCostUsd)];
  }

  #takeReminders({ run, activity, batches }: ProgressUpdate, now: Date): string[] {
    const { cost_usd } = run.usage;
    const lines = this.#reminders
      .takeDue(activity.tasks, batches, now)
      .map(([label, text]) => this.#format(label, text) + this.#takeCostNote(cost_usd));
    // A batch's own lines have the cost, and the last line of a run has its total.
    const isCostDue =
      this.#nowMs - (this.#costToldAtMs ?? 0) >= COST_INTERVAL_MS &&
      activity.tasks.length > 0 &&
      !activity.tasks.some(({ step_id }) => isItemOfLargeBatch(step_id, batches));
    return isCostDue && this.#takeCostNote(cost_usd)
      ? [...lines, this.#format("cost", `${this.#toldCost} so far`)]
      : lines;
  }

  /** Empty unless the cost has changed since it was last printed. A live table always has the cost. */
  #takeCostNote(costUsd: number): string {
    const cost = formatDollars(costUsd);
    if (this.#hasLiveTable || cost === this.#toldCost) return "";
    this.#toldCost = cost;
    this.#costToldAtMs = this.#nowMs;
    return this.#paint("dim", ` · ${cost} so far`);
  }

  #format(label: string, text: string): string {
    return formatLine(label, excerpt(text, LINE_EXCERPT), this.#paint);
  }
}
