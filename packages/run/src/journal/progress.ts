import { excerpt, formatDuration } from "@tercet/base";
import type {
  CallSummary,
  FailedTry,
  JournalEntry,
  JournalPage,
  TaskProgress,
  ToolResult,
  ToolUse,
  Usage,
} from "@tercet/contracts";
import { addUsage, NO_USAGE } from "../budget/usage.ts";
import { usageIn } from "./usage.ts";

const VALUE_EXCERPT = 60;
const ARGUMENTS_EXCERPT = 160;
const DETAIL_EXCERPT = 160;
const LATEST_CALLS_KEPT = 10;

/** A call, with the task that made it and what that task had cost by then. */
export type CallOfTask = CallSummary & { task_id: string; task_cost_usd: number };

/**
 * Folds an attempt's journal, page by page, into what its tasks are doing and have used. It keeps no entries, so its size
 * does not grow with the conversation.
 */
export class JournalProgress {
  readonly tasks = new Map<string, TaskProgress>();
  /** These two are of the whole attempt, with its earlier resumptions. */
  toolCalls = 0;
  latestCalls: CallSummary[] = [];
  #taskId: string | undefined;
  /** What the task has used, without the model call that is open. */
  #settledUsage = NO_USAGE;
  #openModelCall: JournalEntry | undefined;
  /** The tool calls that have no result, by id. A call that waits for a person or for another try is not in flight. */
  readonly #openToolCalls = new Map<string, { description: string; isInFlight: boolean }>();
  #backoffReason: string | null = null;

  /** Returns the tool calls that end on this page. */
  add({ at, entries }: JournalPage): CallOfTask[] {
    const calls: CallOfTask[] = [];
    for (const entry of entries) {
      if (entry.type === "claim" && entry.task_id !== this.#taskId) this.#beginTask(entry.task_id);
      const task_id = this.#taskId;
      if (task_id === undefined) continue;
      const endedCalls = this.#followToolCalls(entry);
      if (entry.type === "backoff") this.#backoffReason = excerpt(entry.reason, DETAIL_EXCERPT);
      const usage = this.#addUsageOf(entry);
      const before = this.tasks.get(task_id);
      this.tasks.set(task_id, { ...this.#stateAfter(entry, at, before), usage });
      if (entry.type === "tool_result") this.toolCalls++;
      for (const ended of endedCalls) {
        const call = { at, ...ended };
        this.latestCalls = [...this.latestCalls, call].slice(-LATEST_CALLS_KEPT);
        calls.push({ ...call, task_id, task_cost_usd: usage.cost_usd });
      }
    }
    return calls;
  }

  /** Returns the calls, or tries at calls, that this entry ends. */
  #followToolCalls(entry: JournalEntry): Omit<CallSummary, "at">[] {
    if (entry.type === "tool_call")
      this.#openToolCalls.set(entry.call_id, { description: describeCallBriefly(entry), isInFlight: true });
    if (!("call_id" in entry)) {
      // The task was stopped during these calls.
      const cutShort = entry.type === "report" ? this.#callsInFlight() : [];
      for (const open of this.#openToolCalls.values()) open.isInFlight = false;
      return cutShort.map((call) => ({ call, outcome: "failed", detail: "no result" }));
    }
    const open = this.#openToolCalls.get(entry.call_id);
    if (open) open.isInFlight = entry.type === "tool_call" || entry.type === "answer_to_server";
    if (entry.type === "tool_result") this.#openToolCalls.delete(entry.call_id);
    return entry.type === "tool_result" || entry.type === "failed_try"
      ? [{ call: open?.description ?? "", ...outcomeOf(entry) }]
      : [];
  }

  #callsInFlight(): string[] {
    return [...this.#openToolCalls.values()].flatMap(({ description, isInFlight }) =>
      isInFlight ? [description] : [],
    );
  }

  #beginTask(taskId: string): void {
    this.#taskId = taskId;
    this.#settledUsage = this.tasks.get(taskId)?.usage ?? NO_USAGE;
    this.#openModelCall = undefined;
  }

  /** Returns what `usageIn` would give for all of the task's entries so far, which is what its report will say. */
  #addUsageOf(entry: JournalEntry): Usage {
    if (entry.type === "call_in_progress") {
      this.#openModelCall = entry;
      return addUsage(this.#settledUsage, usageIn([entry]));
    }
    const added = usageIn(this.#openModelCall ? [this.#openModelCall, entry] : [entry]);
    this.#openModelCall = undefined;
    this.#settledUsage = addUsage(this.#settledUsage, added);
    return this.#settledUsage;
  }

  #stateAfter(
    entry: JournalEntry,
    at: string,
    before: TaskProgress | undefined,
  ): Omit<TaskProgress, "usage"> {
    const from = (state: TaskProgress["state"], detail: string | null = null) => ({
      state,
      since: at,
      detail,
    });
    const backingOff = (reason: string | null) => ({
      ...from("backing_off", reason),
      since: before?.state === "backing_off" ? before.since : at,
    });
    switch (entry.type) {
      case "call_in_progress":
        // An empty entry takes back the estimate for a call that the provider turned away.
        if (!entry.usage && entry.duration_ms === 0) return backingOff(this.#backoffReason);
        if (before?.state === "waiting_for_model") return before;
        return {
          ...from("waiting_for_model"),
          since: new Date(Date.parse(at) - entry.duration_ms).toISOString(),
        };
      case "backoff":
        return backingOff(this.#backoffReason);
      case "broken_call":
        return backingOff(excerpt(entry.reason, DETAIL_EXCERPT));
      case "failed_try":
        return entry.failure === "not_made"
          ? backingOff(excerpt(entry.text, DETAIL_EXCERPT))
          : from("working");
      case "tool_call":
      case "answer_to_server": {
        const [first = "", ...others] = this.#callsInFlight();
        return from("calling_tool", others.length > 0 ? `${first} and ${others.length} more` : first);
      }
      case "handed_back":
        return from("waiting_for_worker");
      case "report":
        return from("reported");
      default:
        return from("working");
    }
  }
}

/** Each value is shortened by itself, so that a file's content does not push its path off the line. */
function describeCallBriefly({ tool, arguments: args }: ToolUse): string {
  const text = JSON.stringify(args, (_key, value: unknown) =>
    typeof value === "string" ? excerpt(value, VALUE_EXCERPT) : value,
  );
  return `${excerpt(tool, VALUE_EXCERPT)} ${excerpt(text, ARGUMENTS_EXCERPT)}`;
}

const ANSWERED_BY: Record<NonNullable<ToolResult["answered_by"]>, string> = {
  record: "answered from the record",
  earlier_write: "counted as made by an earlier write",
  confirm: "found to have been made",
  person: "answered by a person",
  critic: "stopped by the write check",
  service: "answered by Tercet",
};

function outcomeOf(entry: ToolResult | FailedTry): Pick<CallSummary, "outcome" | "detail"> {
  const withText = (words: string) =>
    entry.text ? `${words}: ${excerpt(entry.text, DETAIL_EXCERPT)}` : words;
  if (entry.type === "failed_try")
    return entry.failure === "not_made"
      ? { outcome: "not_made", detail: withText("not made") }
      : { outcome: "failed", detail: withText(entry.failure === "error" ? "failed" : "no answer") };
  if (!entry.answered_by)
    return entry.ok
      ? { outcome: "ok", detail: `ok in ${formatDuration(entry.duration_ms)}` }
      : { outcome: "failed", detail: withText("failed") };
  if (entry.ok) return { outcome: "answered", detail: ANSWERED_BY[entry.answered_by] };
  // The run's log has the critic's reason.
  return {
    outcome: "not_made",
    detail: entry.answered_by === "critic" ? ANSWERED_BY.critic : withText("not made"),
  };
}
