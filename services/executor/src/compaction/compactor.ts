import { type Compaction, type ExecuteTask, hashOf, type JournalEntry, type Prompt } from "@tercet/contracts";
import { BYTES_PER_TOKEN, liveEntries } from "@tercet/model";
import { inSpan } from "@tercet/runtime";
import type { ExecutorContext } from "../context.ts";
import { tokenCounter } from "./sizing.ts";
import { BLANK_SUMMARY, summarise } from "./summary.ts";

/** A pass that saves less than this share is poor, and after two of them compaction pauses. */
const POOR_SAVING = 0.1;
const GROWTH_THAT_RESUMES = 1.25;
/** Removing duplicates is enough if it leaves no more than this share of the room in use. */
const ROOMY = 0.75;
const SUMMARY_SHARE = 0.15;
const LARGEST_SUMMARY_BYTES = 24_000;
const SMALLEST_DUPLICATE = 200;
const SMALLEST_EXCERPT_BYTES = 300;

/** Keeps a conversation inside its room. A pass is one journal entry, so one that is cut short never happened. */
export class Compactor {
  readonly #task: ExecuteTask;
  readonly #prompt: Prompt;
  readonly #roomTokens: number;
  readonly #context: ExecutorContext;

  constructor(
    { task, prompt, roomTokens }: { task: ExecuteTask; prompt: Prompt; roomTokens: number },
    context: ExecutorContext,
  ) {
    this.#task = task;
    this.#prompt = prompt;
    this.#roomTokens = roomTokens;
    this.#context = context;
  }

  async compactIfNeeded(): Promise<void> {
    const { entries } = this.#context.journal;
    if (!entries.some(({ type }) => type === "turn") || sinceLastTurn(entries).length > 0) return;
    const tokens = tokenCounter(this.#prompt, entries)(entries);
    if (tokens >= this.#roomTokens && !isPaused(entries, tokens)) await this.#compact({ forced: false });
  }

  /** After the API has refused a request. Whether there is now a smaller one, which there is only once for a turn. */
  async compactByForce(): Promise<boolean> {
    const { entries } = this.#context.journal;
    if (!entries.some(({ type }) => type === "turn") || sinceLastTurn(entries).some(({ forced }) => forced))
      return false;
    await this.#compact({ forced: true });
    return true;
  }

  #compact({ forced }: { forced: boolean }): Promise<void> {
    return inSpan({ name: "compact" }, async (span) => {
      const { journal } = this.#context;
      const count = tokenCounter(this.#prompt, journal.entries);
      const tokens_before = count(journal.entries);
      const tokensWith = (pass: Compaction) => count([...journal.entries, pass]);
      let pass: Compaction = {
        type: "compaction",
        duplicates: duplicatesIn(journal.entries),
        forced,
        tokens_before,
        tokens_after: 0,
        duration_ms: 0,
      };

      // A refusal shows that the room is smaller than it was taken to be.
      const room = forced ? Math.min(this.#roomTokens, tokens_before / 2) : this.#roomTokens;
      if (tokensWith(pass) > room * ROOMY) {
        const tokensAfter = (turns: number) => tokensWith({ ...pass, summary: { ...BLANK_SUMMARY, turns } });
        const all = journal.entries.filter(({ type }) => type === "turn").length;
        if (tokensAfter(all - 1) - tokensAfter(all) > room)
          pass.excerpts = excerptsFor(journal.entries, room);
        const turns = this.#turnsToSummarise(tokensAfter, room);
        const bytes = {
          given: room * BYTES_PER_TOKEN,
          summary: Math.min(room * SUMMARY_SHARE * BYTES_PER_TOKEN, LARGEST_SUMMARY_BYTES),
        };
        if (turns)
          pass = { ...pass, ...(await summarise({ task: this.#task, turns, bytes }, this.#context)) };
      }
      if (!forced && !pass.summary && !pass.excerpts && pass.duplicates.length === 0) return;

      pass.tokens_after = tokensWith(pass);
      await journal.append(pass);
      span.setAttributes({
        "tercet.tokens.before": tokens_before,
        "tercet.tokens.after": pass.tokens_after,
        "tercet.summary.by": pass.summary?.by,
      });
    });
  }

  /** Whole turns, so that no call is parted from its result. `undefined` if there are none to add to the summary. */
  #turnsToSummarise(tokensAfter: (turns: number) => number, room: number): number | undefined {
    const { entries } = this.#context.journal;
    const done = liveEntries(entries).summary?.turns ?? 0;
    const all = entries.filter(({ type }) => type === "turn").length;
    const fixed = tokensAfter(all);
    const keepTokens = Math.min(this.#task.context.keep_recent_tokens, room / 2);
    // The last turn's results have not been seen yet, so they go only if even their excerpts would not fit.
    let turns = tokensAfter(all - 1) - fixed <= room ? all - 1 : all;
    while (turns > done && turns < all && tokensAfter(turns - 1) - fixed <= keepTokens) turns--;
    return turns > done ? turns : undefined;
  }
}

function sinceLastTurn(entries: readonly JournalEntry[]): Compaction[] {
  return entries
    .slice(entries.findLastIndex(({ type }) => type === "turn"))
    .filter((entry) => entry.type === "compaction");
}

/** The last turn's results share half the room. */
function excerptsFor(entries: readonly JournalEntry[], roomTokens: number): Compaction["excerpts"] {
  const calls = entries
    .slice(entries.findLastIndex(({ type }) => type === "turn"))
    .flatMap((entry) => (entry.type === "tool_result" ? [entry.call_id] : []));
  const share = Math.floor(((roomTokens / 2) * BYTES_PER_TOKEN) / calls.length);
  return calls.length > 0 ? { calls, bytes: Math.max(share, SMALLEST_EXCERPT_BYTES) } : undefined;
}

function isPaused(entries: readonly JournalEntry[], tokens: number): boolean {
  const [earlier, last] = entries.filter((entry) => entry.type === "compaction").slice(-2);
  const wasPoor = ({ tokens_before, tokens_after }: Compaction) =>
    tokens_after > tokens_before * (1 - POOR_SAVING);
  return Boolean(
    earlier && last && wasPoor(earlier) && wasPoor(last) && tokens < last.tokens_before * GROWTH_THAT_RESUMES,
  );
}

/** The results that are still sent, and that a later one repeats. */
function duplicatesIn(entries: readonly JournalEntry[]): string[] {
  const { live } = liveEntries(entries);
  const replaced = new Set(live.flatMap((entry) => (entry.type === "compaction" ? entry.duplicates : [])));
  const results = live
    .filter((entry) => entry.type === "tool_result")
    .filter(({ call_id, text }) => text.length >= SMALLEST_DUPLICATE && !replaced.has(call_id))
    .map(({ call_id, text, images }) => ({ call_id, hash: hashOf([text, images]) }));
  const latest = new Map(results.map(({ call_id, hash }) => [hash, call_id]));
  return results.flatMap(({ call_id, hash }) => (latest.get(hash) === call_id ? [] : [call_id]));
}
