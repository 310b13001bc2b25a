import {
  type CallEnding,
  type Catalogue,
  callsIn,
  canonicalJson,
  describeCall,
  type JournalEntry,
  NO_USAGE,
  READ_MORE,
  type RecordedCall,
  type Report,
  withoutReplacedProgress,
} from "@tercet/contracts";
import { type ClaimReader, confirmingCallId, type Toolbox } from "@tercet/executor";
import { type Model, ModelError, TooLongError } from "@tercet/model";
import type { Outside } from "../rig.ts";

/** A model's window is not recorded. It decides only how much of a long text is shown. */
const WINDOW_TOKENS = 1_000_000;

const MODEL_CALLS: JournalEntry["type"][] = ["turn", "cut_off", "broken_call", "call_in_progress"];

/** What one task wrote, without what earlier and later resumptions did. */
export function partOf(journal: JournalEntry[], taskId: string): JournalEntry[] {
  let writer: string | undefined;
  return journal.filter((entry) => {
    if (entry.type === "claim") writer = entry.task_id;
    return writer === taskId;
  });
}

/** Plays the model and the tools for one task, and notes the first thing that it is asked and has no record of. */
export class Player implements Outside {
  readonly report: Report | undefined;
  readonly model: Model;
  readonly toolbox: Toolbox;
  readonly findClaims: ClaimReader;
  readonly #turns: JournalEntry[];
  readonly #summaries: JournalEntry[];
  readonly #calls: Map<string, RecordedCall>;
  #surprise: { recorded: string; replayed: string } | undefined;

  constructor(entries: JournalEntry[], catalogue: Catalogue) {
    this.report = entries.find((entry) => entry.type === "report")?.report;
    this.#turns = withoutReplacedProgress(entries).filter(
      (entry) => MODEL_CALLS.includes(entry.type) || (entry.type === "compaction" && entry.forced),
    );
    this.#summaries = entries.filter((entry) => entry.type === "compaction" && entry.summary);
    const reachedItsTool = ({ tool, sent, result }: RecordedCall) =>
      tool !== READ_MORE && (sent.length > 0 || (result !== undefined && !result.answered_by));
    const made = callsIn(entries).filter(reachedItsTool);
    this.#calls = new Map(made.map((call) => [call.call_id, call]));
    this.model = {
      fetchContextWindow: async () => WINDOW_TOKENS,
      call: async (_request, { isOptional: optional }) => (optional ? this.#summary() : this.#turn()),
    };
    // The claims of other runs, and the order in which this run's steps made theirs, are known only from the record.
    const claimed = new Map(
      entries.flatMap((entry) => (entry.type === "claimed_writes" ? [[entry.call_id, entry.writes]] : [])),
    );
    this.findClaims = async ({ call }) => ({
      writes: claimed.get(call.call_id) ?? [],
      storeClaimFor: async () => true,
    });
    const confirmations = entries.filter((entry) => entry.type === "confirmation");
    const hasFailed = () => this.#isFault && this.#calls.size + this.#turns.length === 0;
    const unanswered = new Map<string, RecordedCall>();
    this.toolbox = {
      catalogue,
      whenStarted: Promise.resolve(),
      async waitForTool(name) {
        if (hasFailed()) throw new Error("The recorded task ended in a fault here.");
        return catalogue.tools.find((tool) => tool.name === name);
      },
      call: async (_tool, call) => {
        const [look, later] = confirmations.filter((entry) => confirmingCallId(entry) === call.call_id);
        if (look && later) confirmations.splice(confirmations.indexOf(look), 1);
        if (look) return { ok: look.ok, text: look.text, structured: look.structured };
        const recorded = this.#calls.get(call.call_id) ?? unanswered.get(call.call_id);
        this.#calls.delete(call.call_id);
        if (
          !recorded ||
          canonicalJson([recorded.tool, recorded.arguments]) !== canonicalJson([call.tool, call.arguments])
        )
          this.#surprise ??= {
            recorded: recorded ? describeCall(recorded) : "no call",
            replayed: describeCall(call),
          };
        if (recorded?.result && !recorded.result.answered_by) {
          const { ok, text, structured, images, files, not_made, duration_ms } = recorded.result;
          return { ok, text, structured, images, files, not_made, duration_ms };
        }
        if (recorded) unanswered.set(call.call_id, recorded);
        throw new Error("the record has no result");
      },
    };
  }

  /** Once the task is done: what it asked for and should not have, or else what it left unplayed. */
  get departure(): { recorded: string; replayed: string } | undefined {
    const [unmade] = this.#calls.values();
    if (this.#surprise || unmade)
      return this.#surprise ?? (unmade && { recorded: describeCall(unmade), replayed: "no call" });
    const hasTurnLeft = this.#turns.some(({ type }) => type === "turn" || type === "compaction");
    return hasTurnLeft ? { recorded: "another turn of the model", replayed: "none" } : undefined;
  }

  readonly command = (name: string) => {
    const outcome = this.report?.outcome;
    const results = outcome?.type === "verdict" ? outcome.verdict.criteria_results : [];
    const { passed = false, actual } = results.find((result) => result.name === name) ?? {};
    return { passed, actual };
  };

  get #isFault(): boolean {
    return !this.report || this.report.outcome.type === "fault";
  }

  #turn(): CallEnding {
    const next = this.#turns.shift();
    if (next?.type === "turn" || next?.type === "cut_off" || next?.type === "broken_call") return next;
    if (next?.type === "call_in_progress")
      return { ...next, type: "broken_call", cause: "abandoned", reason: "Its worker died." };
    if (next) throw new TooLongError("The recorded request was too long.");
    if (!this.#isFault)
      this.#surprise ??= { recorded: "no further turn", replayed: "another request to the model" };
    throw new ModelError("The record has no further turn.");
  }

  #summary(): CallEnding {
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
