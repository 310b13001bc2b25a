import {
  BusError,
  forgetEntry,
  latestRetryOf,
  loadRun,
  open,
  readJournal,
  readMemory,
  type StoredMessage,
  send,
  subjectIn,
  subjects,
  type Transport,
  updateEntry,
} from "@tercet/bus";
import {
  callsIn,
  firstSpent,
  hasWrongAcceptance,
  isVerified,
  Learning,
  type LessonTask,
  type MemoryEntry,
  memoryUsedBy,
  ownAttempts,
  priceOf,
  type Run,
} from "@tercet/contracts";
import type { ServiceContext } from "@tercet/runtime";
import { budgetLeft } from "../rules/budget.ts";
import { afterUse, lessonOf, memoryOf, playbookOf, shelfOf } from "./entries.ts";
import { mendingsOf, withoutLeaks } from "./lessons.ts";
import { recordHealth, serverCallsOf } from "./tool-health.ts";

/** All of this happens on queues of its own, after a run has ended. Each part is safe to repeat. */

const MAX_PER_SHELF = 100;
/** An old run's goal may be sent again, and that must not bring back what has been forgotten since. */
const LATEST_ASKING_MS = 60_000;

/** If the bus will not take it, the run is simply not learned from. */
export async function askToLearn(bus: Transport, run: Run): Promise<void> {
  const { run_id, ending, trace } = run;
  if (!ending || bus.clock.now() - Date.parse(ending.at) > LATEST_ASKING_MS) return;
  const { lessons, playbooks } = memoryOf(run);
  if (!lessons && !playbooks && serverCallsOf(run).length === 0) return;
  const options = { owner: run_id, id: `${run_id}.${trace.span_id}` };
  await send(bus, subjects.learning("orchestrator"), { run_id }, options).catch((error: unknown) => {
    if (!(error instanceof BusError)) throw error;
  });
}

export async function learn(message: StoredMessage, { bus, log }: ServiceContext): Promise<void> {
  const { run_id, lessons = [] } = await open(bus, message, Learning);
  const { run } = await loadRun(bus, run_id);
  if (!run?.ending) return;
  if (message.subject === subjects.learning("orchestrator")) return learnFromRun(bus, run);
  if (!(await isStillVerified(bus, run)) || !memoryOf(run).lessons) return;

  const kept = withoutLeaks(lessons.slice(0, mendingsOf(run).length), run, await toolOutputsOf(bus, run));
  log.info(
    { run_id, trace_id: run.trace.trace_id, written: lessons.length, kept: kept.length },
    "learned lessons",
  );
  await store(
    bus,
    run,
    kept.map((text) => lessonOf(run, text)),
  );
}

async function learnFromRun(bus: Transport, run: Run): Promise<void> {
  const { run_id, blueprint, goal, trace } = run;
  await recordHealth(bus, run);
  for (const id of memoryUsedBy(run))
    await updateEntry(bus, subjectIn(shelfOf(goal), id), (entry) => entry && afterUse(entry, run));
  if (!(await isStillVerified(bus, run))) return;

  const playbook = memoryOf(run).playbooks ? playbookOf(run) : undefined;
  if (playbook) await store(bus, run, [playbook]);
  const mendings = memoryOf(run).lessons ? mendingsOf(run) : [];
  if (mendings.length === 0 || firstSpent(budgetLeft(run))) return;
  const { model } = blueprint.critic;
  const task: LessonTask = {
    run_id,
    model: { model, effort: "low" },
    price: priceOf(model, run.prices),
    mendings,
  };
  await send(bus, subjects.lessonTasks, task, { owner: run_id, id: `${run_id}.${trace.span_id}` });
}

async function toolOutputsOf(bus: Transport, run: Run): Promise<string[]> {
  const outputs: string[] = [];
  for (const { attempt } of ownAttempts(run).filter(({ attempt }) => attempt.tools)) {
    const journal = await readJournal(bus, { run_id: run.run_id, role: "executor", attempt_id: attempt.id });
    // A result is often JSON, whose escapes would join words.
    outputs.push(...callsIn(journal).map(({ result }) => result?.text.replace(/\\[nrt]/g, " ") ?? ""));
  }
  return outputs;
}

/** A full shelf gives up what has gone unused the longest. */
async function store(bus: Transport, run: Run, entries: MemoryEntry[]): Promise<void> {
  if (entries.length === 0) return;
  for (const entry of entries) await updateEntry(bus, subjectIn(entry, entry.id), (known) => known ?? entry);
  const shelf = await readMemory(bus, subjectIn(shelfOf(run.goal)));
  for (const { entry } of shelf.slice(0, -MAX_PER_SHELF)) await forgetEntry(bus, entry);
  // A label that came meanwhile found nothing to remove.
  const now = (await loadRun(bus, run.run_id)).run;
  if (now && now.labels.length > run.labels.length) await unlearnMistakes(bus, now);
}

/** An acceptance that a retry inherited is labelled in the run that gave it. */
async function isStillVerified(bus: Transport, run: Run): Promise<boolean> {
  if (!isVerified(run)) return false;
  for (let earlier = run; earlier.retry_of; ) {
    const loaded = (await loadRun(bus, earlier.retry_of)).run;
    if (!loaded) break;
    if (hasWrongAcceptance(loaded)) return false;
    earlier = loaded;
  }
  return true;
}

/** After a label. Nothing ties a lesson to one rejection, so a wrong one takes all the run's lessons. */
export async function unlearnMistakes(bus: Transport, labelled: Run): Promise<void> {
  if (!labelled.labels.some(({ label }) => label === "wrong")) return;
  const run = await latestRetryOf(bus, labelled);
  if (!run) return;
  const isSound = await isStillVerified(bus, run);
  for (const { entry } of await readMemory(bus, subjectIn(shelfOf(run.goal)))) {
    const isMistaken = !isSound || (entry.kind === "lesson" && run === labelled);
    if (entry.source_run_id === run.run_id && isMistaken) await forgetEntry(bus, entry);
  }
}
