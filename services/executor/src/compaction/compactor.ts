import { hashOf } from "@tercet/base";
import type { Compaction, ExecuteTask, JournalEntry, Prompt } from "@tercet/contracts";
import { BYTES_PER_TOKEN, liveEntries } from "@tercet/model";
import { inSpan } from "@tercet/runtime";
import type { ExecutorContext } from "../context.ts";
import { BLANK_SUMMARY, writeSummary } from "./summary.ts";
import { createTokenCounter } from "./token-counter.ts";

/**
 * A compaction that saves less than this share of the tokens is poor. After two poor compactions in a row,
 * compaction pauses.
 */
const POOR_SAVING_SHARE = 0.1;
/** A paused compaction resumes when the conversation has grown by this factor. */
const GROWTH_THAT_RESUMES = 1.25;
/**
 * No summary is written if removing duplicates brings the conversation down to this share of the token limit.
 */
const COMFORTABLE_SHARE = 0.75;
const SUMMARY_SHARE = 0.15;
const LARGEST_SUMMARY_BYTES = 24_000;
const SMALLEST_DUPLICATE_LENGTH = 200;
const SMALLEST_EXCERPT_BYTES = 300;

/**
 * Keeps a conversation under its token limit. Each compaction is one journal entry, so a compaction that is
 * interrupted leaves no trace.
 */
export class Compactor {
  readonly #task: ExecuteTask;
  readonly #prompt: Prompt;
  readonly #tokenLimit: number;
  readonly #context: ExecutorContext;

  constructor(
    { task, prompt, tokenLimit }: { task: ExecuteTask; prompt: Prompt; tokenLimit: number },
    context: ExecutorContext,
  ) {
    this.#task = task;
    this.#prompt = prompt;
    this.#tokenLimit = tokenLimit;
    this.#context = context;
  }

  async runIfNeeded(): Promise<void> {
    const { entries } = this.#context.journal;
    if (!entries.some(({ type }) => type === "turn") || compactionsSinceLastTurn(entries).length > 0) return;
    const tokens = createTokenCounter(this.#prompt, entries)(entries);
    if (tokens >= this.#tokenLimit && !isPaused(entries, tokens))
      await this.#runCompaction({ forced: false });
  }

  /**
   * Compacts after the API has refused a request as too long, and resolves to whether the request is worth
   * sending again. This is done only once for each turn.
   */
  async runAfterRefusal(): Promise<boolean> {
    const { entries } = this.#context.journal;
    if (
      !entries.some(({ type }) => type === "turn") ||
      compactionsSinceLastTurn(entries).some(({ forced }) => forced)
    )
      return false;
    await this.#runCompaction({ forced: true });
    return true;
  }

  #runCompaction({ forced }: { forced: boolean }): Promise<void> {
    return inSpan({ name: "compact" }, async (span) => {
      const { journal } = this.#context;
      const countTokens = createTokenCounter(this.#prompt, journal.entries);
      const tokens_before = countTokens(journal.entries);
      const tokensWith = (compaction: Compaction) => countTokens([...journal.entries, compaction]);
      let compaction: Compaction = {
        type: "compaction",
        duplicates: duplicatesIn(journal.entries),
        forced,
        tokens_before,
        tokens_after: 0,
        duration_ms: 0,
      };

      // The API's refusal shows that the real limit is lower than the assumed limit.
      const targetTokens = forced ? Math.min(this.#tokenLimit, tokens_before / 2) : this.#tokenLimit;
      if (tokensWith(compaction) > targetTokens * COMFORTABLE_SHARE) {
        const tokensAfter = (turns: number) =>
          tokensWith({ ...compaction, summary: { ...BLANK_SUMMARY, turns } });
        const turnCount = journal.entries.filter(({ type }) => type === "turn").length;
        if (tokensAfter(turnCount - 1) - tokensAfter(turnCount) > targetTokens)
          compaction.excerpts = excerptsFor(journal.entries, targetTokens);
        const turns = this.#turnsToSummarise(tokensAfter, targetTokens);
        const bytes = {
          given: targetTokens * BYTES_PER_TOKEN,
          summary: Math.min(targetTokens * SUMMARY_SHARE * BYTES_PER_TOKEN, LARGEST_SUMMARY_BYTES),
        };
        if (turns)
          compaction = {
            ...compaction,
            ...(await writeSummary({ task: this.#task, turns, maxBytes: bytes }, this.#context)),
          };
      }
      if (!forced && !compaction.summary && !compaction.excerpts && compaction.duplicates.length === 0)
        return;

      compaction.tokens_after = tokensWith(compaction);
      await journal.append(compaction);
      span.setAttributes({
        "tercet.tokens.before": tokens_before,
        "tercet.tokens.after": compaction.tokens_after,
        "tercet.summary.by": compaction.summary?.by,
      });
    });
  }

  /**
   * How many turns from the start the summary should replace, or `undefined` if there are no new turns to
   * summarise. Only whole turns are replaced, so that no call is separated from its result.
   */
  #turnsToSummarise(tokensAfter: (turns: number) => number, targetTokens: number): number | undefined {
    const { entries } = this.#context.journal;
    const summarisedTurns = liveEntries(entries).summary?.turns ?? 0;
    const turnCount = entries.filter(({ type }) => type === "turn").length;
    const fixedTokens = tokensAfter(turnCount);
    const keepTokens = Math.min(this.#task.context.keep_recent_tokens, targetTokens / 2);
    // The model has not seen the last turn's results yet, so that turn is summarised only if even excerpts of
    // its results would not fit.
    let turns = tokensAfter(turnCount - 1) - fixedTokens <= targetTokens ? turnCount - 1 : turnCount;
    while (turns > summarisedTurns && turns < turnCount && tokensAfter(turns - 1) - fixedTokens <= keepTokens)
      turns--;
    return turns > summarisedTurns ? turns : undefined;
  }
}

function compactionsSinceLastTurn(entries: readonly JournalEntry[]): Compaction[] {
  return entries
    .slice(entries.findLastIndex(({ type }) => type === "turn"))
    .filter((entry) => entry.type === "compaction");
}

/** Divides half of the token limit equally among the last turn's results. */
function excerptsFor(entries: readonly JournalEntry[], tokenLimit: number): Compaction["excerpts"] {
  const callIds = entries
    .slice(entries.findLastIndex(({ type }) => type === "turn"))
    .flatMap((entry) => (entry.type === "tool_result" ? [entry.call_id] : []));
  const bytesPerResult = Math.floor(((tokenLimit / 2) * BYTES_PER_TOKEN) / callIds.length);
  return callIds.length > 0
    ? { calls: callIds, bytes: Math.max(bytesPerResult, SMALLEST_EXCERPT_BYTES) }
    : undefined;
}

function isPaused(entries: readonly JournalEntry[], tokens: number): boolean {
  const [earlier, last] = entries.filter((entry) => entry.type === "compaction").slice(-2);
  const wasPoor = ({ tokens_before, tokens_after }: Compaction) =>
    tokens_after > tokens_before * (1 - POOR_SAVING_SHARE);
  return Boolean(
    earlier && last && wasPoor(earlier) && wasPoor(last) && tokens < last.tokens_before * GROWTH_THAT_RESUMES,
  );
}

/**
 * The ids of the calls whose results are still sent to the model, although a later call gave the same result.
 */
function duplicatesIn(entries: readonly JournalEntry[]): string[] {
  const { live } = liveEntries(entries);
  const alreadyReplaced = new Set(
    live.flatMap((entry) => (entry.type === "compaction" ? entry.duplicates : [])),
  );
  const results = live
    .filter((entry) => entry.type === "tool_result")
    .filter(({ call_id, text }) => text.length >= SMALLEST_DUPLICATE_LENGTH && !alreadyReplaced.has(call_id))
    .map(({ call_id, text, images }) => ({ call_id, hash: hashOf([text, images]) }));
  const latestCallByHash = new Map(results.map(({ call_id, hash }) => [hash, call_id]));
  return results.flatMap(({ call_id, hash }) => (latestCallByHash.get(hash) === call_id ? [] : [call_id]));
}
