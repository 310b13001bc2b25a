import { canonicalJson } from "@tercet/base";
import {
  type Catalogue,
  EXECUTOR_TOOLS,
  type JournalEntry,
  type ModelCallEnding,
  type Report,
} from "@tercet/contracts";
import { type ClaimReader, confirmingCallId, type Toolbox } from "@tercet/executor";
import { type Model, ModelError, TooLongError } from "@tercet/model";
import { callsIn, describeCall, NO_USAGE, type RecordedCall, withoutReplacedProgress } from "@tercet/run";
import type { TaskDeps } from "../in-process-services.ts";

/**
 * A recording does not say how large the model's context window was. The size decides only how much of a long
 * text is shown.
 */
const WINDOW_TOKENS = 1_000_000;

const ABOUT_QUESTIONS: JournalEntry["type"][] = ["server_questions", "answer_to_server"];
const MODEL_CALLS: JournalEntry["type"][] = ["turn", "cut_off", "broken_call", "call_in_progress"];

/**
 * Returns the journal entries that one task wrote, without those of the attempt's earlier and later
 * resumptions.
 */
export function recordedEntriesOfTask(journal: JournalEntry[], taskId: string): JournalEntry[] {
  let currentTaskId: string | undefined;
  return journal.filter((entry) => {
    if (entry.type === "claim") currentTaskId = entry.task_id;
    return currentTaskId === taskId;
  });
}

function replyFrom(entry: JournalEntry): Awaited<ReturnType<Toolbox["call"]>> {
  if (entry.type === "server_questions") {
    const { questions, delivery, duration_ms } = entry;
    return { ok: false, text: "", questions: { questions, delivery }, duration_ms };
  }
  if (entry.type === "failed_try" && entry.failure === "error") return { ok: false, text: entry.text };
  if (entry.type !== "tool_result")
    throw new Error("text" in entry ? entry.text : "the record has no result");
  const { ok, text, structured, images, files, not_made, duration_ms } = entry;
  return { ok, text, structured, images, files, not_made, duration_ms };
}

/**
 * Answers one task's model calls and tool calls from the recording, and notes the first request that the
 * recording does not have.
 */
export class TaskPlayer implements TaskDeps {
  readonly report: Report | undefined;
  readonly model: Model;
  readonly toolbox: Toolbox;
  readonly readClaims: ClaimReader;
  readonly #turns: JournalEntry[];
  readonly #summaries: JournalEntry[];
  readonly #calls: Map<string, RecordedCall>;
  #unrecordedRequest: { recorded: string; replayed: string } | undefined;

  constructor(entries: JournalEntry[], catalogue: Catalogue) {
    this.report = entries.find((entry) => entry.type === "report")?.report;
    this.#turns = withoutReplacedProgress(entries).filter(
      (entry) => MODEL_CALLS.includes(entry.type) || (entry.type === "compaction" && entry.forced),
    );
    this.#summaries = entries.filter((entry) => entry.type === "compaction" && entry.summary);
    const reachedItsTool = ({ tool, sent, result }: RecordedCall) =>
      !EXECUTOR_TOOLS.includes(tool) && (sent.length > 0 || (result !== undefined && !result.answered_by));
    const madeCalls = callsIn(entries).filter(reachedItsTool);
    this.#calls = new Map(madeCalls.map((call) => [call.call_id, call]));
    this.model = {
      fetchContextWindow: async () => WINDOW_TOKENS,
      call: async (_request, { isOptional }) => (isOptional ? this.#playNextSummary() : this.#playNextTurn()),
    };
    // Only the recording knows the write claims of other runs, and the order in which this run's steps made
    // their claims.
    const claimedWrites = new Map(
      entries.flatMap((entry) => (entry.type === "claimed_writes" ? [[entry.call_id, entry.writes]] : [])),
    );
    this.readClaims = async ({ call }) => ({
      writes: claimedWrites.get(call.call_id) ?? [],
      storeClaimFor: async () => true,
    });
    const confirmations = entries.filter((entry) => entry.type === "confirmation");
    const hasFailed = () => this.#isFault && this.#calls.size + this.#turns.length === 0;
    // A call that goes on with a person's answers has no `tool_call` among this task's entries.
    const repliesOfAskingCalls = entries.filter(
      (entry) =>
        (entry.type === "server_questions" || entry.type === "tool_result" || entry.type === "failed_try") &&
        entries.some(
          (other) =>
            "call_id" in other && other.call_id === entry.call_id && ABOUT_QUESTIONS.includes(other.type),
        ),
    );
    const unansweredCalls = new Map<string, RecordedCall>();
    this.toolbox = {
      catalogue,
      whenStarted: Promise.resolve(),
      async waitForTool(name) {
        if (hasFailed()) throw new Error("The recorded task ended in a fault here.");
        return catalogue.tools.find((tool) => tool.name === name);
      },
      call: async (_tool, call, { answered }) => {
        const [confirmation, laterConfirmation] = confirmations.filter(
          (entry) => confirmingCallId(entry) === call.call_id,
        );
        if (confirmation && laterConfirmation) confirmations.splice(confirmations.indexOf(confirmation), 1);
        if (confirmation)
          return { ok: confirmation.ok, text: confirmation.text, structured: confirmation.structured };
        const recordedCall = this.#calls.get(call.call_id) ?? unansweredCalls.get(call.call_id);
        this.#calls.delete(call.call_id);
        const askingReply = repliesOfAskingCalls.find(
          (entry) => "call_id" in entry && entry.call_id === call.call_id,
        );
        if (askingReply) repliesOfAskingCalls.splice(repliesOfAskingCalls.indexOf(askingReply), 1);
        if (askingReply && recordedCall) unansweredCalls.set(call.call_id, recordedCall);
        if (askingReply && answered) return replyFrom(askingReply);
        if (
          !recordedCall ||
          canonicalJson([recordedCall.tool, recordedCall.arguments]) !==
            canonicalJson([call.tool, call.arguments])
        )
          this.#unrecordedRequest ??= {
            recorded: recordedCall ? describeCall(recordedCall) : "no call",
            replayed: describeCall(call),
          };
        if (askingReply) return replyFrom(askingReply);
        if (recordedCall?.result && !recordedCall.result.answered_by) return replyFrom(recordedCall.result);
        if (recordedCall) unansweredCalls.set(call.call_id, recordedCall);
        throw new Error("the record has no result");
      },
    };
  }

  /**
   * How the finished task differed from the recording: the first request that was not recorded, or else a
   * recorded call or turn that the task never asked for.
   */
  get deviation(): { recorded: string; replayed: string } | undefined {
    const [unplayedCall] = this.#calls.values();
    if (this.#unrecordedRequest || unplayedCall)
      return (
        this.#unrecordedRequest ??
        (unplayedCall && { recorded: describeCall(unplayedCall), replayed: "no call" })
      );
    const hasTurnLeft = this.#turns.some(({ type }) => type === "turn" || type === "compaction");
    return hasTurnLeft ? { recorded: "another turn of the model", replayed: "none" } : undefined;
  }

  readonly commandResultOf = (name: string, { isOnAcceptedFiles }: { isOnAcceptedFiles: boolean }) => {
    const outcome = this.report?.outcome;
    if (outcome?.type === "merge_check" && isOnAcceptedFiles)
      return { passed: !outcome.results.some((result) => result.name === name && result.is_obsolete) };
    const judgement =
      outcome?.type === "verdict" ? outcome.verdict : outcome?.type === "review" ? outcome.review : undefined;
    const results = outcome?.type === "merge_check" ? outcome.results : (judgement?.criteria_results ?? []);
    const { passed = false, actual } = results.find((result) => result.name === name) ?? {};
    return { passed, actual };
  };

  /** An attempt met its message once it had done all that the recording has of it. */
  readonly isHeldBy = () =>
    this.report?.outcome.type === "interrupted" && this.#calls.size + this.#turns.length === 0;

  readonly mayJoinReadGroup = (callId: string) => this.#calls.has(callId);

  readonly recordedProject = () => {
    if (this.report?.outcome.type === "project") return this.report.outcome.project;
    throw new Error("The recorded setup ended in a fault.");
  };

  get #isFault(): boolean {
    return !this.report || this.report.outcome.type === "fault";
  }

  #playNextTurn(): ModelCallEnding {
    const next = this.#turns.shift();
    if (next?.type === "turn" || next?.type === "cut_off" || next?.type === "broken_call") return next;
    if (next?.type === "call_in_progress")
      return { ...next, type: "broken_call", cause: "abandoned", reason: "Its worker died." };
    if (next) throw new TooLongError("The recorded request was too long.");
    if (!this.#isFault)
      this.#unrecordedRequest ??= { recorded: "no further turn", replayed: "another request to the model" };
    throw new ModelError("The record has no further turn.");
  }

  #playNextSummary(): ModelCallEnding {
    const next = this.#summaries.shift();
    if (next?.type !== "compaction") throw new ModelError("The record has no summary.");
    // A call that gave no summary may still have used some of the budget.
    if (next.summary?.by !== "model")
      return { type: "cut_off", usage: next.usage, duration_ms: next.duration_ms };
    const content = [{ type: "text", text: JSON.stringify(next.summary.sections) }];
    return {
      type: "turn",
      content,
      stop_reason: "end_turn",
      usage: next.usage ?? NO_USAGE,
      duration_ms: next.duration_ms,
    };
  }
}
