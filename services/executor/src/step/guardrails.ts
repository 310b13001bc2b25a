import { hashOf } from "@tercet/base";
import type { JournalWriter } from "@tercet/bus";
import {
  type GuardrailHalt,
  type Guardrails,
  type JournalEntry,
  LoopPattern,
  type ToolCall,
  type ToolResult,
} from "@tercet/contracts";
import { changesWhatRuns } from "@tercet/run";
import { MAX_READS_AT_ONCE } from "../calls/read-group.ts";

// Guardrails warn and then halt a model that keeps repeating itself. Every count is taken from the journal,
// so the counts survive when an attempt is resumed.

/** The parts of a finished call that show whether another call repeats it. */
interface FinishedCall {
  tool: string;
  fingerprint: string;
  resultHash: string;
  hasFailed: boolean;
  isRead: boolean;
  changedSomething: boolean;
  /** It failed, and may have had its effect first. */
  isInDoubt: boolean;
  isPolling: boolean;
}

interface PatternRule {
  /** How many times the pattern has occurred, up to and including the latest call. */
  count(latestCall: FinishedCall, calls: FinishedCall[]): number;
  describe(latestCall: FinishedCall, times: number): string;
  advice: string;
}

const CYCLE_LENGTHS = [2, 3, 4];

const sinceLastChange = (calls: FinishedCall[]) =>
  calls.slice(calls.findLastIndex(({ changedSomething }) => changedSomething) + 1);

const countFailuresLike =
  (isAlike: (a: FinishedCall, b: FinishedCall) => boolean): PatternRule["count"] =>
  (latestCall, calls) =>
    latestCall.hasFailed
      ? sinceLastChange(calls).filter((call) => call.hasFailed && isAlike(call, latestCall)).length
      : 0;

const isRepeat = (a: FinishedCall | undefined, b: FinishedCall | undefined) =>
  a !== undefined && a.fingerprint === b?.fingerprint && a.resultHash === b.resultHash;

const RULES: Record<LoopPattern, PatternRule> = {
  same_call_fails: {
    count: countFailuresLike((a, b) => a.fingerprint === b.fingerprint),
    describe: ({ tool }, times) =>
      `the same call to ${tool} failed ${times} times, with nothing changed in between`,
    advice: "Read the error, and change the call or find another way.",
  },
  same_tool_fails: {
    count: countFailuresLike((a, b) => a.tool === b.tool),
    describe: ({ tool }, times) => `${tool} failed ${times} times, with nothing changed in between`,
    advice: "Find out why before you call it again, or use another tool.",
  },
  any_tool_fails: {
    count: countFailuresLike(() => true),
    describe: (_latest, times) => `${times} calls failed, with nothing changed in between`,
    advice: "Stop guessing, and work out what these failures have in common.",
  },
  same_result: {
    count(latestCall, calls) {
      if (latestCall.hasFailed || latestCall.isPolling) return 0;
      // A call that is not a read is itself a change, so it counts as a repeat only when it is made again at
      // once. After a write that is in doubt, the model is told to read again.
      const sinceLastDoubt = calls.slice(calls.findLastIndex(({ isInDoubt }) => isInDoubt) + 1);
      const comparableCalls = latestCall.isRead
        ? sinceLastChange(sinceLastDoubt).filter(({ fingerprint }) => fingerprint === latestCall.fingerprint)
        : calls;
      return (
        comparableCalls.length - 1 - comparableCalls.findLastIndex((call) => !isRepeat(call, latestCall))
      );
    },
    describe: ({ tool }, times) =>
      `the same call to ${tool} gave the same result ${times} times, with nothing else changed in between`,
    advice: "Use the result that you have.",
  },
  cycle: {
    count: (_latest, calls) => Math.max(...CYCLE_LENGTHS.map((length) => roundsOf(calls, length))),
    describe: ({ tool }, times) =>
      `a cycle of calls that ends with ${tool} went round ${times} times, with the same results`,
    advice: "Another round will change nothing, so do something else.",
  },
};

function roundsOf(calls: FinishedCall[], length: number): number {
  const cycle = calls.slice(-length);
  if (cycle.some(({ isPolling }) => isPolling) || cycle.every((call) => isRepeat(call, cycle[0]))) return 0;
  let matchedCalls = length;
  while (isRepeat(calls[calls.length - 1 - matchedCalls], calls[calls.length - 1 - matchedCalls + length]))
    matchedCalls++;
  return Math.floor(matchedCalls / length);
}

// Results may be large, and every result is examined again on every turn, so their hashes are cached.
const finishedCallCache = new WeakMap<ToolResult, FinishedCall>();

export const callFingerprintOf = ({ tool, arguments: args, edited_from }: ToolCall) =>
  hashOf([tool, edited_from ?? args]);

function finishedCallOf(call: ToolCall, result: ToolResult): FinishedCall {
  const { tool, effect, polling = false } = call;
  const { ok, text, structured, images, answered_by, not_made, files } = result;
  const isRead = effect === "read" || (effect === "workspace" && !files && !(ok && changesWhatRuns(tool)));
  return {
    tool,
    isPolling: polling,
    fingerprint: callFingerprintOf(call),
    resultHash: hashOf([ok, text, structured, images]),
    hasFailed: !ok,
    isRead,
    changedSomething: files !== undefined || (ok && !isRead && answered_by !== "record"),
    isInDoubt: !ok && !isRead && !not_made && !answered_by,
  };
}

function finishedCallsIn(entries: readonly JournalEntry[]): FinishedCall[] {
  const calls: FinishedCall[] = [];
  const callsById = new Map<string, ToolCall>();
  for (const entry of entries) {
    if (entry.type === "tool_call") callsById.set(entry.call_id, entry);
    if (entry.type !== "tool_result") continue;
    const call = callsById.get(entry.call_id);
    if (!call) continue;
    // The write check has a limit of its own, and a stopped call says nothing about its tool.
    if (entry.answered_by === "critic") continue;
    const finishedCall = finishedCallCache.get(entry) ?? finishedCallOf(call, entry);
    finishedCallCache.set(entry, finishedCall);
    calls.push(finishedCall);
  }
  return calls;
}

function findPatternAtLimit(calls: FinishedCall[], limits: Guardrails, level: "warn" | "halt") {
  const latestCall = calls.at(-1);
  for (const pattern of LoopPattern.options) {
    const times = latestCall ? RULES[pattern].count(latestCall, calls) : 0;
    // A single successful call is not a repetition, however low the threshold is set.
    const threshold = Math.max(limits[pattern][level], pattern.endsWith("fails") ? 1 : 2);
    if (latestCall && times >= threshold)
      return { pattern, times, finding: RULES[pattern].describe(latestCall, times) };
  }
  return undefined;
}

const indexOfLastTurn = (entries: readonly JournalEntry[], before = entries.length) =>
  entries.findLastIndex(({ type }, index) => type === "turn" && index < before);

/** The patterns that the latest results of the last turn have taken to a limit, the latest first. */
function findPatternsOfLastTurn(
  entries: readonly JournalEntry[],
  limits: Guardrails,
  { level, mostResults }: { level: "warn" | "halt"; mostResults?: number },
) {
  const results = entries
    .slice(indexOfLastTurn(entries) + 1)
    .filter((entry) => entry.type === "tool_result" && entry.answered_by !== "critic");
  const calls = results.length > 0 ? finishedCallsIn(entries) : [];
  return results
    .slice(0, mostResults)
    .flatMap(
      (_, callsBack) => findPatternAtLimit(calls.slice(0, calls.length - callsBack), limits, level) ?? [],
    );
}

/**
 * Returns the halt that ends the attempt, if the latest call has taken a pattern to its limit, or any call that may have
 * run beside it.
 */
export function findHalt(entries: readonly JournalEntry[], limits: Guardrails): GuardrailHalt | undefined {
  if (!limits.hard_stops) return undefined;
  const lastTurnIndex = indexOfLastTurn(entries);
  const previousTurnIndex = indexOfLastTurn(entries, lastTurnIndex);
  // The calls of one turn can pass both thresholds before the model has seen any of their results. So an
  // attempt is halted only after the model has had a turn to act on a warning.
  const wasWarned = (pattern: LoopPattern) =>
    entries
      .slice(0, lastTurnIndex)
      .some(
        (entry, index) =>
          entry.type === "warning" && (entry.pattern === pattern || index > previousTurnIndex),
      );
  const match = findPatternsOfLastTurn(entries, limits, {
    level: "halt",
    mostResults: MAX_READS_AT_ONCE,
  }).findLast(({ pattern }) => limits[pattern].warn >= limits[pattern].halt || wasWarned(pattern));
  return match && { pattern: match.pattern, reason: `The attempt was halted: ${match.finding}.` };
}

/** Appends at most one warning for the calls of a turn, after their results. */
export async function appendWarningIfRepeating(journal: JournalWriter, limits: Guardrails): Promise<void> {
  const sinceTurn = journal.entries.slice(indexOfLastTurn(journal.entries) + 1);
  if (sinceTurn.some(({ type }) => type === "warning")) return;
  const [match] = findPatternsOfLastTurn(journal.entries, limits, { level: "warn" });
  if (!match) return;
  const { pattern, times, finding } = match;
  const haltNotice = limits.hard_stops
    ? ` At ${Math.max(limits[pattern].halt, times + 1)} the attempt is halted.`
    : "";
  const text = `Warning from the system: ${finding}.${haltNotice} ${RULES[pattern].advice} If the step cannot be done, answer now and say why.`;
  await journal.append({ type: "warning", pattern, text });
}
