import type { JournalWriter } from "@tercet/bus";
import type { ExecuteTask, ToolUse } from "@tercet/contracts";
import type { ExecutorContext } from "../context.ts";
import { journalEntryFor } from "./open-call.ts";
import { type CallOutcome, performCall } from "./perform-call.ts";
import type { GroupedRead } from "./read-group.ts";
import { MAX_TRIES, noAnswerReply, type RateLimit, Sending } from "./send-call.ts";

/**
 * Sends a group of reads at the same time. A read whose server has a question, or turns it away for now, stays open, and
 * goes on alone like any other call. Resolves to an outcome only if it has waited out such a refusal.
 */
export async function performReadGroup(
  group: GroupedRead[],
  task: ExecuteTask,
  context: ExecutorContext,
): Promise<CallOutcome | undefined> {
  const refusals = await sendReads(group, task, context).finally(() => {
    for (const { releaseSlot } of group) releaseSlot();
  });
  // Once the longest wait is over, so are the others.
  const waitOf = ({ rateLimit }: Refusal) => rateLimit.retry_after_ms ?? 0;
  const [longest] = refusals.toSorted((a, b) => waitOf(b) - waitOf(a));
  return longest && performCall(longest.use, task, context, longest.rateLimit);
}

interface Refusal {
  use: ToolUse;
  rateLimit: RateLimit;
}

/** The calls are journaled in one append before they are sent, and their replies in one more, in the calls' order. */
async function sendReads(
  group: GroupedRead[],
  task: ExecuteTask,
  context: ExecutorContext,
): Promise<Refusal[]> {
  const { journal, meter, signal } = context;
  signal.throwIfAborted();
  const timeLimitMs = meter.timeAllowedForNextCall();
  const groupContext = { ...context, journal: stagingWithOverlaps(journal) };
  const refusals: Refusal[] = [];
  let unanswered = group.map(({ openCall, tool, releaseSlot }) => {
    const call = journalEntryFor(openCall, { tool });
    const sending = new Sending({ tool, call, task, timeLimitMs }, groupContext);
    return { use: openCall.originalUse, call, sending, releaseSlot };
  });

  for (let tries = 1; unanswered.length > 0; tries++) {
    await journal.append(...unanswered.map(({ call }) => call));
    const replies = await Promise.all(
      unanswered.map(async (read) => {
        const reply = await read.sending.send();
        if (!("failure" in reply)) read.releaseSlot();
        return { read, reply, elapsedMs: read.sending.elapsedMs };
      }),
    );
    unanswered = [];
    for (const { read, reply, elapsedMs } of replies) {
      if (!("failure" in reply)) {
        const progress = await read.sending.journalReply({ duration_ms: elapsedMs, ...reply });
        if (progress.type === "unfinished" && progress.rate_limit)
          refusals.push({ use: read.use, rateLimit: progress.rate_limit });
      } else if (tries < MAX_TRIES || signal.aborted) unanswered.push(read);
      else await read.sending.journalResult(noAnswerReply(reply.failure), elapsedMs);
    }
    if (unanswered.length === 0 || signal.aborted) await journal.append();
    signal.throwIfAborted();
  }
  return refusals;
}

/**
 * Stages what is appended, because a journal takes one append at a time. The group's calls began together, so each
 * overlaps with the longest before it.
 */
function stagingWithOverlaps(journal: JournalWriter): JournalWriter {
  let longestMs = 0;
  const stage: JournalWriter["stage"] = (entry) => {
    if (entry.type !== "tool_result" && entry.type !== "server_questions") return journal.stage(entry);
    journal.stage({ ...entry, overlap_ms: Math.min(entry.duration_ms, longestMs) || undefined });
    longestMs = Math.max(longestMs, entry.duration_ms);
  };
  return {
    get entries() {
      return journal.entries;
    },
    stage,
    append: async (...entries) => entries.forEach(stage),
  };
}
