import { check, excerpt } from "@tercet/base";
import {
  type Compaction,
  CompactionSummary,
  type ExecuteTask,
  type JournalEntry,
  READ_MORE_TOOL,
} from "@tercet/contracts";
import {
  answerSchema,
  BYTES_PER_TOKEN,
  formatSections,
  liveEntries,
  ModelError,
  parseAnswer,
  requestFrom,
  shortenText,
  shortenValue,
} from "@tercet/model";
import {
  callsIn,
  checkpointsIn,
  describeCall,
  modelForSummary,
  needOfModel,
  type RecordedCall,
  resultText,
  withCallsBesideReplies,
  writesIn,
} from "@tercet/run";
import type { ExecutorContext } from "../context.ts";
import { SUMMARY_SYSTEM_PROMPT } from "../prompts/summary.ts";
import { ALL_CALLS_SOURCE } from "../step/read-more.ts";

const TIME_LIMIT_MS = 180_000;
const CALL_EXCERPT_LENGTH = 200;
const ANSWER_SCHEMA = answerSchema(CompactionSummary);

const NO_SECTIONS: CompactionSummary = {
  active_task: "",
  goal_of_step: "",
  constraints: "",
  completed_actions: "",
  current_state: "",
  blockers: "",
  decisions: "",
  pending_asks: "",
  remaining_work: "",
};

export const BLANK_SUMMARY = { sections: NO_SECTIONS, by: "journal", text: "-" } as const;

interface SummaryRequest {
  task: ExecuteTask;
  /** How many turns, counted from the start, the summary replaces. */
  turns: number;
  /** The size limits of what the summarising model is given, and of the summary itself. */
  maxBytes: { given: number; summary: number };
}

/**
 * Asks a model for the summary. If the model gives no usable answer, the summary is made from the journal
 * alone, so a step never waits out an outage for its summary.
 */
export async function writeSummary(
  summaryRequest: SummaryRequest,
  context: ExecutorContext,
): Promise<Pick<Compaction, "summary" | "usage" | "duration_ms">> {
  const { entries } = context.journal;
  const { summary: earlierSummary, live } = liveEntries(entries);
  const firstKept = entries.filter(({ type }) => type === "turn")[summaryRequest.turns];
  const beforeKeptTurns = (candidates: readonly JournalEntry[]) =>
    candidates.slice(0, firstKept ? candidates.indexOf(firstKept) : undefined);
  const material = {
    earlierSummary: earlierSummary?.sections,
    entries: beforeKeptTurns(live),
    nextCalls: callsIn(live.slice(beforeKeptTurns(live).length)),
  };

  const startedAtMs = performance.now();
  const ending = await askModel(summaryRequest, material, context);
  const answer =
    ending?.type === "turn" ? parseAnswer(ending, (value) => check(CompactionSummary, value)) : undefined;
  const fullSummary = answer?.ok ? answer.value : summaryFromJournal(summaryRequest, material);
  const shortSummary = CompactionSummary.parse(
    shortenValue(
      { ...fullSummary, active_task: excerpt(fullSummary.active_task, CALL_EXCERPT_LENGTH) },
      summaryRequest.maxBytes.summary,
    ),
  );

  // The list of changes comes from the journal and not from the model, because a write that the summary
  // forgot would be made again.
  const writes = [
    ...writesIn(beforeKeptTurns(entries), summaryRequest.task.attempt_id).map((write) =>
      excerpt(describeCall(write), CALL_EXCERPT_LENGTH),
    ),
    ...new Set(
      checkpointsIn(beforeKeptTurns(entries)).flatMap(({ changed }) =>
        changed.map(({ change, path }) => `${change} ${path}`),
      ),
    ),
  ];
  const readMoreHint = () => ` To see them: ${READ_MORE_TOOL} with source "${ALL_CALLS_SOURCE}".`;
  const text = [
    formatSections({ summary: shortSummary }),
    formatSections({ changes_so_far: writes }, { bytes: summaryRequest.maxBytes.summary, readMoreHint }),
  ].join("\n\n");
  return {
    summary: {
      turns: summaryRequest.turns,
      sections: shortSummary,
      by: answer?.ok ? "model" : "journal",
      text,
    },
    usage: ending?.usage,
    duration_ms: Math.round(performance.now() - startedAtMs),
  };
}

interface SummaryMaterial {
  earlierSummary: CompactionSummary | undefined;
  entries: JournalEntry[];
  nextCalls: RecordedCall[];
}

async function askModel(
  { task, maxBytes }: SummaryRequest,
  { earlierSummary, entries, nextCalls }: SummaryMaterial,
  context: ExecutorContext,
) {
  const timeLimitMs = Math.min(context.meter.timeAllowedForNextCall(), TIME_LIMIT_MS);
  const model = modelForSummary(task.model, task.context);
  const windowTokens = await context.model.fetchContextWindow(model, context.signal);
  const sectionValues = {
    step: { description: task.step.description, done_when: task.step.done_when, item: task.item },
    constraints: task.constraints,
    earlier_summary: earlierSummary,
    turns: withCallsBesideReplies(entries).flatMap(describeEntry),
    next_calls: nextCalls.map((call) => excerpt(describeCall(call), CALL_EXCERPT_LENGTH)),
    most_characters: Math.floor(maxBytes.summary * 0.8),
  };
  const text = formatSections(sectionValues, {
    bytes: Math.min(maxBytes.given, (windowTokens / 2) * BYTES_PER_TOKEN),
  });
  const request = requestFrom(
    { type: "prompt", model, system: SUMMARY_SYSTEM_PROMPT, text, tools: [], answer_schema: ANSWER_SCHEMA },
    [],
  );
  await context.slot.moveTo(needOfModel(model), context.signal);
  try {
    const ending = await context.model.call(request, {
      ...context,
      price: task.summary_price,
      timeLimitMs,
      isOptional: true,
      isOnlyTry: true,
      onProgress: (spending) => context.journal.append({ type: "call_in_progress", ...spending }),
    });
    if (ending.type !== "broken_call") return ending;
    // No compaction entry will follow to record this call's usage, so the call is journaled by itself.
    if (ending.cause === "abandoned") {
      await context.journal.append(ending);
      context.signal.throwIfAborted();
    }
    context.log.warn(`Summarising from the journal. ${ending.reason}`);
    return ending;
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    context.log.warn(`Summarising from the journal. ${error.message}`);
    return undefined;
  }
}

function describeEntry(entry: JournalEntry): object[] {
  if (entry.type === "turn")
    return entry.content.flatMap(({ type, text }) => (type === "text" ? [{ said: text }] : []));
  if (entry.type === "tool_call") return [{ called: entry.tool, arguments: entry.arguments }];
  return entry.type === "tool_result" ? [{ [entry.ok ? "returned" : "failed"]: resultText(entry) }] : [];
}

function summaryFromJournal(
  { task }: SummaryRequest,
  { earlierSummary = NO_SECTIONS, entries, nextCalls }: SummaryMaterial,
): CompactionSummary {
  const calls = callsIn(entries);
  const describeCallAndResult = (call: RecordedCall) => {
    const text = call.result ? resultText(call.result) : "";
    const readMoreHint = () => ` To read it: ${READ_MORE_TOOL} with source "${call.call_id}" and offset 0.`;
    return `${excerpt(describeCall(call), CALL_EXCERPT_LENGTH)}: ${shortenText(text, CALL_EXCERPT_LENGTH, readMoreHint)}`;
  };
  const withCalls = (section: string, addedCalls: RecordedCall[]) =>
    [section, ...addedCalls.map(describeCallAndResult)].filter(Boolean).join("\n");
  const latestCall = nextCalls.at(-1) ?? calls.at(-1);
  return {
    ...earlierSummary,
    active_task: latestCall ? `Calling ${describeCall(latestCall)}` : task.step.description,
    goal_of_step: task.step.description,
    completed_actions: withCalls(
      earlierSummary.completed_actions,
      calls.filter(({ result }) => result?.ok),
    ),
    current_state:
      earlierSummary.current_state ||
      "This summary was made mechanically, so it lists calls and has not drawn any findings from them.",
    blockers: withCalls(
      earlierSummary.blockers,
      calls.filter(({ result }) => !result?.ok),
    ),
    decisions: withCalls(
      earlierSummary.decisions,
      calls.filter(({ request_id }) => request_id),
    ),
    remaining_work:
      earlierSummary.remaining_work ||
      "Read what was left out of these results, where the output needs it. Then do the rest of the step.",
  };
}
