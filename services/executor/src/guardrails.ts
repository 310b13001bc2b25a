import {
  type Guardrails,
  type Halt,
  hashOf,
  type JournalEntry,
  type JournalWriter,
  Pattern,
  type ToolCall,
  type ToolResult,
} from "@tercet/contracts";

/** Everything here is counted from the journal, so the counts survive a resume. */

/** A finished call, as far as it matters whether another was the same. */
interface Seen {
  tool: string;
  fingerprint: string;
  resultHash: string;
  failed: boolean;
  isRead: boolean;
  changed: boolean;
  polling: boolean;
}

interface Rule {
  /** How often the latest call has done this. */
  count(latest: Seen, all: Seen[]): number;
  describe(latest: Seen, times: number): string;
  advice: string;
}

const CYCLE_LENGTHS = [2, 3, 4];

const sinceLastChange = (all: Seen[]) => all.slice(all.findLastIndex(({ changed }) => changed) + 1);

const failuresLike =
  (isAlike: (a: Seen, b: Seen) => boolean): Rule["count"] =>
  (latest, all) =>
    latest.failed ? sinceLastChange(all).filter((call) => call.failed && isAlike(call, latest)).length : 0;

const isRepeat = (a: Seen | undefined, b: Seen | undefined) =>
  a !== undefined && a.fingerprint === b?.fingerprint && a.resultHash === b.resultHash;

const RULES: Record<Pattern, Rule> = {
  same_call_fails: {
    count: failuresLike((a, b) => a.fingerprint === b.fingerprint),
    describe: ({ tool }, times) =>
      `the same call to ${tool} failed ${times} times, with nothing changed in between`,
    advice: "Read the error, and change the call or find another way.",
  },
  same_tool_fails: {
    count: failuresLike((a, b) => a.tool === b.tool),
    describe: ({ tool }, times) => `${tool} failed ${times} times, with nothing changed in between`,
    advice: "Find out why before you call it again, or use another tool.",
  },
  any_tool_fails: {
    count: failuresLike(() => true),
    describe: (_latest, times) => `${times} calls failed, with nothing changed in between`,
    advice: "Stop guessing, and work out what these failures have in common.",
  },
  same_result: {
    count(latest, all) {
      if (latest.failed || latest.polling) return 0;
      // Any other call is a change itself, so it counts only when made again at once.
      const alike = latest.isRead
        ? sinceLastChange(all).filter(({ fingerprint }) => fingerprint === latest.fingerprint)
        : all;
      return alike.length - 1 - alike.findLastIndex((call) => !isRepeat(call, latest));
    },
    describe: ({ tool }, times) =>
      `the same call to ${tool} gave the same result ${times} times, with nothing else changed in between`,
    advice: "Use the result that you have.",
  },
  cycle: {
    count: (_latest, all) => Math.max(...CYCLE_LENGTHS.map((length) => roundsOf(all, length))),
    describe: ({ tool }, times) =>
      `a cycle of calls that ends with ${tool} went round ${times} times, with the same results`,
    advice: "Another round will change nothing, so do something else.",
  },
};

function roundsOf(all: Seen[], length: number): number {
  const cycle = all.slice(-length);
  if (cycle.some(({ polling }) => polling) || cycle.every((call) => isRepeat(call, cycle[0]))) return 0;
  let matched = length;
  while (isRepeat(all[all.length - 1 - matched], all[all.length - 1 - matched + length])) matched++;
  return Math.floor(matched / length);
}

// Results may be large, and each is looked at again on every turn.
const seenBefore = new WeakMap<ToolResult, Seen>();

export const fingerprintOf = ({ tool, arguments: args, edited_from }: ToolCall) =>
  hashOf([tool, edited_from ?? args]);

function seenOf(call: ToolCall, result: ToolResult): Seen {
  const { tool, effect, polling = false } = call;
  const { ok, text, structured, images, answered_by, files } = result;
  const isRead = effect === "read" || (effect === "workspace" && !files);
  return {
    tool,
    polling,
    fingerprint: fingerprintOf(call),
    resultHash: hashOf([ok, text, structured, images]),
    failed: !ok,
    isRead,
    changed: files !== undefined || (ok && !isRead && answered_by !== "record"),
  };
}

function seenIn(entries: readonly JournalEntry[]): Seen[] {
  const all: Seen[] = [];
  let call: ToolCall | undefined;
  // Calls are made one at a time, so a result follows its call.
  for (const entry of entries) {
    if (entry.type === "tool_call") call = entry;
    if (entry.type !== "tool_result" || entry.call_id !== call?.call_id) continue;
    const seen = seenBefore.get(entry) ?? seenOf(call, entry);
    seenBefore.set(entry, seen);
    all.push(seen);
  }
  return all;
}

function firstReached(all: Seen[], limits: Guardrails, level: "warn" | "halt") {
  const latest = all.at(-1);
  for (const pattern of Pattern.options) {
    const times = latest ? RULES[pattern].count(latest, all) : 0;
    // Doing something once is no repetition, whatever the threshold.
    const least = Math.max(limits[pattern][level], pattern.endsWith("fails") ? 1 : 2);
    if (latest && times >= least) return { pattern, times, finding: RULES[pattern].describe(latest, times) };
  }
  return undefined;
}

const lastTurnIn = (entries: readonly JournalEntry[], before = entries.length) =>
  entries.findLastIndex(({ type }, index) => type === "turn" && index < before);

/** Whether the latest call ends the attempt. */
export function findHalt(entries: readonly JournalEntry[], limits: Guardrails): Halt | undefined {
  const turn = lastTurnIn(entries);
  if (!limits.hard_stops || entries.findLastIndex(({ type }) => type === "tool_result") < turn)
    return undefined;
  const reached = firstReached(seenIn(entries), limits, "halt");
  if (!reached) return undefined;

  // The calls of one turn can pass both thresholds before the model has seen any of their results.
  const { pattern, finding } = reached;
  const turnBefore = lastTurnIn(entries, turn);
  const wasWarned = entries
    .slice(0, turn)
    .some((entry, index) => entry.type === "warning" && (entry.pattern === pattern || index > turnBefore));
  const wantsWarning = limits[pattern].warn < limits[pattern].halt;
  return wasWarned || !wantsWarning ? { pattern, reason: `The attempt was halted: ${finding}.` } : undefined;
}

/** At most one warning for the calls of a turn, after their results. */
export async function warnIfSpinning(journal: JournalWriter, limits: Guardrails): Promise<void> {
  const sinceTurn = journal.entries.slice(lastTurnIn(journal.entries) + 1);
  if (sinceTurn.some(({ type }) => type === "warning")) return;
  const all = seenIn(journal.entries);
  const results = sinceTurn.filter(({ type }) => type === "tool_result");
  const reached = results
    .map((_, back) => firstReached(all.slice(0, all.length - back), limits, "warn"))
    .find(Boolean);
  if (!reached) return;
  const { pattern, times, finding } = reached;
  const threat = limits.hard_stops
    ? ` At ${Math.max(limits[pattern].halt, times + 1)} the attempt is halted.`
    : "";
  const text = `Warning from the system: ${finding}.${threat} ${RULES[pattern].advice} If the step cannot be done, answer now and say why.`;
  await journal.append({ type: "warning", pattern, text });
}
