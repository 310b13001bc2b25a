import {
  BusError,
  loadRun,
  memorySubjectOf,
  openMessage,
  readJournal,
  readMemory,
  removeMemoryEntry,
  type StoredMessage,
  sendJson,
  subjects,
  type Transport,
  updateMemoryEntry,
} from "@tercet/bus";
import { LearningMessage, type LessonTask, type MemoryEntry } from "@tercet/contracts";
import {
  callsIn,
  findExhaustedBudget,
  hasWrongAcceptance,
  isVerifiedSuccess,
  memoryUsedBy,
  ownAttempts,
  priceOf,
  type Run,
  withLowEffort,
} from "@tercet/run";
import { formatTraceparent, type ServiceContext } from "@tercet/runtime";
import { budgetLeft } from "../rules/budget.ts";
import { loadLatestOfChain } from "../runs/run-log.ts";
import { lessonOf, memoryScopeOf, memorySettingsOf, playbookOf, withUseRecorded } from "./entries.ts";
import { correctedRejectionsOf, withoutLeaks } from "./lessons.ts";
import { recordHealth, serverCallsOf } from "./tool-health.ts";

// All of this happens on queues of its own, after a run has ended. Each part is safe to repeat.

const MAX_ENTRIES_PER_SCOPE = 100;
/** An old run's goal may be sent again, and that must not bring back what has been forgotten since. */
const LEARN_WITHIN_MS = 60_000;

/** Queues an ended run for learning. If the bus refuses the message, nothing is learned from the run. */
export async function queueLearning(bus: Transport, run: Run): Promise<void> {
  const { run_id, ending, trace } = run;
  if (!ending || bus.clock.now() - Date.parse(ending.at) > LEARN_WITHIN_MS) return;
  const { lessons, playbooks } = memorySettingsOf(run);
  if (!lessons && !playbooks && serverCallsOf(run).length === 0) return;
  const options = { owner: run_id, id: `${run_id}.${trace.span_id}` };
  await sendJson(bus, subjects.learning("orchestrator"), { run_id }, options).catch((error: unknown) => {
    if (!(error instanceof BusError)) throw error;
  });
}

export async function onLearningMessage(message: StoredMessage, { bus, log }: ServiceContext): Promise<void> {
  const { run_id, lessons = [] } = await openMessage(bus, message, LearningMessage);
  const { run } = await loadRun(bus, run_id);
  if (!run?.ending) return;
  if (message.subject === subjects.learning("orchestrator")) return learnFromRun(bus, run);
  if (!(await probeStillVerified(bus, run)) || !memorySettingsOf(run).lessons) return;

  const kept = withoutLeaks(
    lessons.slice(0, correctedRejectionsOf(run).length),
    run,
    await readToolOutputs(bus, run),
  );
  log.info(
    { run_id, trace_id: run.trace.trace_id, written: lessons.length, kept: kept.length },
    "learned lessons",
  );
  await storeEntries(
    bus,
    run,
    kept.map((text) => lessonOf(run, text)),
  );
}

async function learnFromRun(bus: Transport, run: Run): Promise<void> {
  const { run_id, blueprint, goal, trace } = run;
  await recordHealth(bus, run);
  for (const id of memoryUsedBy(run))
    await updateMemoryEntry(
      bus,
      memorySubjectOf(memoryScopeOf(goal), id),
      (entry) => entry && withUseRecorded(entry, run),
    );
  if (!(await probeStillVerified(bus, run))) return;

  const playbook = memorySettingsOf(run).playbooks ? playbookOf(run) : undefined;
  if (playbook) await storeEntries(bus, run, [playbook]);
  const corrected = memorySettingsOf(run).lessons ? correctedRejectionsOf(run) : [];
  if (corrected.length === 0 || findExhaustedBudget(budgetLeft(run))) return;
  const task: LessonTask = {
    run_id,
    model: withLowEffort(blueprint.critic),
    price: priceOf(blueprint.critic, run.prices),
    mendings: corrected,
  };
  const headers = { traceparent: formatTraceparent(trace) };
  await sendJson(bus, subjects.lessonTasks, task, {
    owner: run_id,
    id: `${run_id}.${trace.span_id}`,
    headers,
  });
}

async function readToolOutputs(bus: Transport, run: Run): Promise<string[]> {
  const outputs: string[] = [];
  for (const { attempt } of ownAttempts(run).filter(({ attempt }) => attempt.tools)) {
    const journal = await readJournal(bus, { run_id: run.run_id, role: "executor", attempt_id: attempt.id });
    // A result is often JSON, whose escapes would join words.
    outputs.push(...callsIn(journal).map(({ result }) => result?.text.replace(/\\[nrt]/g, " ") ?? ""));
  }
  return outputs;
}

/** A scope that is full drops the entries that have gone unused for longest. */
async function storeEntries(bus: Transport, run: Run, entries: MemoryEntry[]): Promise<void> {
  if (entries.length === 0) return;
  for (const entry of entries)
    await updateMemoryEntry(bus, memorySubjectOf(entry, entry.id), (known) => known ?? entry);
  const stored = await readMemory(bus, memorySubjectOf(memoryScopeOf(run.goal)));
  for (const { entry } of stored.slice(0, -MAX_ENTRIES_PER_SCOPE)) await removeMemoryEntry(bus, entry);
  // A label that came meanwhile found nothing to remove.
  const now = (await loadRun(bus, run.run_id)).run;
  if (now && now.labels.length > run.labels.length) await removeEntriesLabelledWrong(bus, now);
}

/** An acceptance that a retry inherited is labelled in the run that gave it. */
async function probeStillVerified(bus: Transport, run: Run): Promise<boolean> {
  if (!isVerifiedSuccess(run)) return false;
  for (let earlier = run; earlier.previous_run; ) {
    const loaded = (await loadRun(bus, earlier.previous_run.run_id)).run;
    if (!loaded) break;
    if (hasWrongAcceptance(loaded)) return false;
    earlier = loaded;
  }
  return true;
}

/**
 * Removes what was learned from a run that has been labelled wrong. A lesson is not tied to one rejection, so one
 * wrong rejection removes all of the run's lessons.
 */
export async function removeEntriesLabelledWrong(bus: Transport, labelled: Run): Promise<void> {
  if (!labelled.labels.some(({ label }) => label === "wrong")) return;
  const run = await loadLatestOfChain(bus, labelled);
  if (!run) return;
  const isSound = await probeStillVerified(bus, run);
  for (const { entry } of await readMemory(bus, memorySubjectOf(memoryScopeOf(run.goal)))) {
    const isMistaken = !isSound || (entry.kind === "lesson" && run === labelled);
    if (entry.source_run_id === run.run_id && isMistaken) await removeMemoryEntry(bus, entry);
  }
}
