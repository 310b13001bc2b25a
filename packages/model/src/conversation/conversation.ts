import { type Checked, formatProblems, type Json } from "@tercet/base";
import type { JournalWriter } from "@tercet/bus";
import type { BrokenModelCall, JournalEntry, Prompt, Turn } from "@tercet/contracts";
import { needOfModel } from "@tercet/run";
import { type BudgetMeter, type Logger, type TaskSlot, UnusableAnswerError } from "@tercet/runtime";
import type { CallContext, Model } from "../api/claude.ts";
import { ModelError, SCHEMA_DROPPED_ADVICE } from "../api/errors.ts";
import { type AskedCall, toolUsesOf, withUniqueCallIds } from "../api/tool-uses.ts";
import { NOT_ONE_OBJECT, parseAnswer } from "./parse-answer.ts";
import { requestFrom } from "./request.ts";

export type Opening = Omit<Prompt, "type">;

export interface ConversationContext extends CallContext {
  model: Model;
  log: Logger;
  journal: JournalWriter;
  meter: BudgetMeter;
  slot: TaskSlot;
}

const MAX_CORRECTIONS = 2;

/**
 * The turn limit for a model with no tools. It allows for the corrections, and for some turns that pause or
 * are discarded.
 */
const MAX_TURNS_TO_ANSWER = 8;

/**
 * The provider may bill each broken stream, so after this many in a row a person decides whether to go on.
 */
const MAX_BREAKS = 4;

/** The stop reason of a turn that the API could not make fit its output schema. */
const SCHEMA_FAILURE = "schema_enforcement_failed";
const MAX_SCHEMA_FAILURES = 3;

/** After such a turn, the model is simply asked again. */
const isUnfinished = ({ stop_reason, raised_max_tokens }: Turn) =>
  ["pause_turn", SCHEMA_FAILURE].includes(stop_reason) || raised_max_tokens !== undefined;

/**
 * A conversation whose only state is its journal, so that any worker that claims the journal can continue it.
 */
export class Conversation {
  readonly prompt: Prompt;
  readonly #context: ConversationContext;

  private constructor(prompt: Prompt, context: ConversationContext) {
    this.prompt = prompt;
    this.#context = context;
  }

  /**
   * If the journal already has a prompt, that prompt is used instead of `opening`, because the signatures of
   * thinking blocks depend on everything before them.
   */
  static open(opening: Opening, context: ConversationContext): Conversation {
    const journaledPrompt = context.journal.entries.find((entry) => entry.type === "prompt");
    const prompt = journaledPrompt ?? { type: "prompt", ...opening };
    if (!journaledPrompt) context.journal.stage(prompt);
    return new Conversation(prompt, context);
  }

  /** The calls of the latest turn that have no result yet, in order. */
  get openCalls(): AskedCall[] {
    const { turn, after } = this.#latestTurn();
    const answeredCallIds = new Set(after.map((entry) => entry.type === "tool_result" && entry.call_id));
    return toolUsesOf(turn).filter((use) => !answeredCallIds.has(use.call_id));
  }

  /**
   * Gets one turn from the model. A turn is in the journal before anyone acts on it. A final answer is only
   * staged, and is stored together with the report or correction that follows it. A call that gives no turn
   * is journaled too, so that the meter has counted its cost before allowing another call.
   */
  async runTurn(): Promise<void> {
    const { model, journal, meter, slot, signal, log } = this.#context;
    for (;;) {
      await slot.moveTo(needOfModel(this.prompt.model), signal);
      const timeLimitMs = meter.timeAllowedForNextCall();
      const breaks = breaksInARow(journal.entries);
      if (breaks.length >= MAX_BREAKS)
        throw new ModelError(
          `The model's stream broke ${breaks.length} times in a row. ${breaks.at(-1)?.reason}`,
        );
      const ending = await model.call(requestFrom(this.prompt, journal.entries), {
        ...this.#context,
        timeLimitMs,
        breaks,
        stalls: stallsIn(journal.entries),
        onBackoff: (reason) => journal.append({ type: "backoff", reason }),
        onProgress: (spending) => journal.append({ type: "call_in_progress", ...spending }),
      });
      if (ending.type === "turn") {
        if (ending.stop_reason === "end_turn") return journal.stage(ending);
        return journal.append(withUniqueCallIds(ending, journal.entries));
      }
      await journal.append(ending);
      signal.throwIfAborted();
      if (ending.type === "cut_off") continue;
      if (ending.cause === "refused") throw new ModelError(ending.reason);
      log.warn(`A model call gave no turn. ${ending.reason}`);
    }
  }

  /**
   * Resolves to the conversation's answer or failure, if the conversation is over. Otherwise another turn is
   * due, and if the model's answer was invalid, a correction has been journaled for that turn.
   */
  async finishOrSendCorrection<T>(
    parse: (answer: Json) => Checked<T>,
    limit: { turns: number; failure: string },
  ): Promise<{ answer: T } | { failure: string } | undefined> {
    const { journal } = this.#context;
    const turn = this.#finalTurn();
    const failure = turn && findUnrecoverableFailure(turn);
    if (failure) return { failure };
    const answer = turn && parseAnswer(turn, parse);
    if (answer?.ok) return { answer: answer.value };

    const recentEntries = this.#sinceLastToolCall();
    const schemaFailures = recentEntries.filter(
      (entry) => entry.type === "turn" && entry.stop_reason === SCHEMA_FAILURE,
    );
    if (schemaFailures.length >= MAX_SCHEMA_FAILURES)
      return {
        failure: `The Claude API could not hold the model's answer to its schema, ${MAX_SCHEMA_FAILURES} times (${SCHEMA_FAILURE})`,
      };
    const problems = answer && formatProblems(answer.problems);
    const advice = answer?.problems.includes(NOT_ONE_OBJECT) ? `\n${SCHEMA_DROPPED_ADVICE}` : "";
    if (answer && recentEntries.filter(({ type }) => type === "correction").length >= MAX_CORRECTIONS)
      return {
        failure: `The model's answer was still not valid after ${MAX_CORRECTIONS} corrections:\n${problems}${advice}`,
      };
    if (journal.entries.filter(({ type }) => type === "turn").length >= limit.turns)
      return { failure: limit.failure };
    if (answer) {
      const text = `Your answer could not be used:\n${problems}\nSend the whole answer again, mended.`;
      await journal.append({ type: "correction", text });
    }
    return undefined;
  }

  /** The latest turn, if the model meant it as its final answer and no correction has followed it. */
  #finalTurn(): Turn | undefined {
    const { turn, after } = this.#latestTurn();
    if (!turn || isUnfinished(turn) || toolUsesOf(turn).length > 0) return undefined;
    return after.some((entry) => entry.type === "correction") ? undefined : turn;
  }

  #sinceLastToolCall(): JournalEntry[] {
    const { entries } = this.#context.journal;
    return entries.slice(entries.findLastIndex((entry) => entry.type === "tool_result") + 1);
  }

  #latestTurn() {
    const { entries } = this.#context.journal;
    const index = entries.findLastIndex((entry) => entry.type === "turn");
    const turn = entries[index];
    return { turn: turn?.type === "turn" ? turn : undefined, after: entries.slice(index + 1) };
  }
}

function stallsIn(entries: readonly JournalEntry[]): number {
  return entries.filter((entry) => entry.type === "broken_call" && entry.cause === "stalled").length;
}

/**
 * The streams that broke since the last turn, or since a person was last asked. A pause for the budget does
 * not reset the count, because it asks nobody.
 */
function breaksInARow(entries: readonly JournalEntry[]): BrokenModelCall[] {
  const start = entries.findLastIndex(
    (entry) => entry.type === "turn" || (entry.type === "report" && entry.report.outcome.type !== "paused"),
  );
  return entries
    .slice(start + 1)
    .filter((entry) => entry.type === "broken_call")
    .filter(({ cause }) => cause !== "abandoned");
}

/** Returns the reason if no correction can rescue the conversation after this turn. */
function findUnrecoverableFailure({ stop_reason, stop_explanation }: Turn): string | undefined {
  if (stop_reason === "refusal") return `The model refused: ${stop_explanation ?? "it gave no reason"}`;
  return stop_reason === "model_context_window_exceeded" ? "The model's context window is full" : undefined;
}

/**
 * Asks a model that has no tools for one answer. An invalid answer is sent back with its problems, at most
 * twice.
 */
export async function askForAnswer<T>(
  opening: Omit<Opening, "tools">,
  parse: (answer: Json) => Checked<T>,
  context: ConversationContext,
): Promise<T> {
  const conversation = Conversation.open({ ...opening, tools: [] }, context);
  const failure = `The model had not finished an answer after ${MAX_TURNS_TO_ANSWER} turns`;
  for (;;) {
    const ending = await conversation.finishOrSendCorrection(parse, { turns: MAX_TURNS_TO_ANSWER, failure });
    if (ending && "answer" in ending) return ending.answer;
    if (ending) throw new UnusableAnswerError(ending.failure);
    await conversation.runTurn();
  }
}
