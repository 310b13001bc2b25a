import { inGroups, sleep } from "@tercet/base";
import {
  discardDeadLetter,
  isGoalSubject,
  probeLogExists,
  readDeadLetters,
  readMemory,
  readStopMarkers,
  removeMemoryEntry,
  type StoredMessage,
  scanMessages,
  sendJson,
  subjects,
  type Transport,
} from "@tercet/bus";
import { type Erasure, type MemoryEntry, Name } from "@tercet/contracts";
import type { Run } from "@tercet/run";
import { type Address, listAddresses, recordFiltersOf, removeAll } from "../retention/run-records.ts";
import { messageInLetter, runIdOfMessage } from "./owner-of-message.ts";

const WORK_QUEUES = [
  subjects.goals,
  subjects.planTasks,
  subjects.executeTasks("*"),
  subjects.critiqueTasks,
  subjects.reports("*"),
];
const OTHER_STREAMS = [
  subjects.command("*", "*"),
  subjects.learning("*"),
  subjects.lessonTasks,
  subjects.health("*"),
];
/** How long workers get to let go of a cancelled run's tasks. What one stores later is removed when it reports. */
const LETTING_GO_MS = 3_000;
const POLL_MS = 50;
const RUNS_AT_ONCE = 16;

/** What is to be erased. */
export interface ErasureTargets {
  /** In the order in which their logs are to go. */
  runIds: Set<string>;
  /** Whether a goal that is queued, or in a dead letter, is to go. */
  hasGoal(goal: StoredMessage): boolean;
  hasMemory(entry: MemoryEntry): boolean;
}

/** Removes what is stored of runs that have ended. What shows where the rest is goes last, so it can be begun again. */
export class Eraser {
  readonly removed: Erasure["removed"] = {
    logs: 0,
    journals: 0,
    blobs: 0,
    results: 0,
    index_rows: 0,
    dead_letters: 0,
    notices: 0,
    memories: 0,
    other_messages: 0,
  };
  readonly #bus: Transport;

  constructor(bus: Transport) {
    this.#bus = bus;
  }

  /** Call this before `erase`. A copy of a task may still be on its way, and would otherwise find nothing to stop it. */
  async markAsErased({ runIds }: ErasureTargets): Promise<void> {
    const bus = this.#bus;
    await inGroups([...runIds], RUNS_AT_ONCE, async (runId) => {
      const marker = { reason: "The run was erased.", erased_at: bus.clock.timestamp() };
      await sendJson(bus, subjects.stop(runId), marker, { owner: runId });
    });
  }

  async erase(targets: ErasureTargets, { inOrder }: { inOrder: boolean }): Promise<void> {
    const bus = this.#bus;
    const runIds = [...targets.runIds];
    await this.#waitToBeLetGo(await this.#findMessages(WORK_QUEUES, targets));
    await this.removeSharedRecords(targets);
    for (const { entry } of await readMemory(bus, subjects.memory("*", "*", "*"))) {
      if (!targets.hasMemory(entry)) continue;
      await removeMemoryEntry(bus, entry);
      this.removed.memories++;
    }
    await inGroups(runIds, inOrder ? 1 : RUNS_AT_ONCE, (runId) => this.#removeRecordsOf(runId));
  }

  /** Those that stand among other runs' in a stream, and are found only by reading all of it. */
  async removeSharedRecords(targets: ErasureTargets): Promise<void> {
    const bus = this.#bus;
    this.removed.other_messages += await this.#remove(
      await this.#findMessages([...WORK_QUEUES, ...OTHER_STREAMS], targets),
    );
    this.removed.notices += await this.#remove(await this.#findMessages([subjects.notices("*")], targets));
    for await (const letter of readDeadLetters(bus)) {
      const message = messageInLetter(letter);
      const isNamed = letter.run_id !== undefined && targets.runIds.has(letter.run_id);
      // A goal that was refused for its id names another's run.
      const mayBeTarget = letter.run_id === undefined || isGoalSubject(message.subject);
      if (!isNamed && !(mayBeTarget && isTarget(message, targets))) continue;
      await discardDeadLetter(bus, letter.id);
      this.removed.dead_letters++;
    }

    const blobs = (await bus.blobs.list()).filter(({ name }) =>
      targets.runIds.has(name.split("/", 1)[0] ?? ""),
    );
    await inGroups(blobs, RUNS_AT_ONCE, ({ name }) => bus.blobs.remove(name));
    this.removed.blobs += blobs.length;
    await bus.blobs.removeUnfinished({ nowMs: bus.clock.now(), owners: targets.runIds });
  }

  async #removeRecordsOf(runId: string): Promise<void> {
    const bus = this.#bus;
    const { journals, markers, results, index_rows } = recordFiltersOf(runId);
    const removeUnder = async (filters: string[]) => this.#remove(await listAddresses(bus, filters));
    const countSubjects = async (filters: string[]) => {
      const addresses = await listAddresses(bus, filters);
      await removeAll(bus, addresses);
      return new Set(addresses.map(({ subject }) => subject)).size;
    };
    const add = (kind: keyof Erasure["removed"], count: number) => {
      this.removed[kind] += count;
    };

    add("journals", await countSubjects(journals));
    add("results", await removeUnder(results));
    add("other_messages", await removeUnder(markers));
    add("other_messages", await this.#remove(await listStops(bus, runId)));
    add("logs", await countSubjects([subjects.events(runId)]));
    add("index_rows", await removeUnder(index_rows));
  }

  async #waitToBeLetGo(messages: Address[]): Promise<void> {
    const untilMs = performance.now() + LETTING_GO_MS;
    for (const { subject, sequence } of messages)
      while (performance.now() < untilMs && (await this.#bus.readAt(subject, sequence))) await sleep(POLL_MS);
  }

  async #findMessages(filters: string[], targets: ErasureTargets): Promise<Address[]> {
    const found: Address[] = [];
    for (const filter of filters) {
      for await (const message of scanMessages(this.#bus, filter)) {
        const { subject, sequence } = message;
        // An erasure's own command stays queued, so that it is taken up again after a crash.
        if (!subject.startsWith(subjects.command("erase", "")) && isTarget(message, targets))
          found.push({ subject, sequence });
      }
    }
    return found;
  }

  async #remove(addresses: Address[]): Promise<number> {
    await removeAll(this.#bus, addresses);
    return addresses.length;
  }
}

/** All of a run's stop markers but those that say that it was erased. */
async function listStops(bus: Transport, runId: string): Promise<Address[]> {
  const markers = await readStopMarkers(bus, runId);
  return markers.flatMap(({ erased_at, sequence }) =>
    erased_at ? [] : [{ subject: subjects.stop(runId), sequence }],
  );
}

function isTarget(message: StoredMessage, { runIds, hasGoal }: ErasureTargets): boolean {
  return isGoalSubject(message.subject) ? hasGoal(message) : runIds.has(runIdOfMessage(message) ?? "");
}

/**
 * Removes what a slow worker has stored of a run since it was erased, unless a new run has its id. Finding a blob or a
 * dead letter means reading all of them, so that is done only for a run that has been heard from.
 */
export async function removeLateRecords(
  bus: Transport,
  runId: string,
  { wasHeardFrom = false } = {},
): Promise<void> {
  const { journals, markers, results, index_rows } = recordFiltersOf(runId);
  const late = [
    ...(await listAddresses(bus, [...journals, ...markers, ...results, ...index_rows])),
    ...(await listStops(bus, runId)),
  ];
  if ((late.length === 0 && !wasHeardFrom) || (await probeLogExists(bus, runId))) return;
  await new Eraser(bus).removeSharedRecords({
    runIds: new Set([runId]),
    hasGoal: () => false,
    hasMemory: () => false,
  });
  await removeAll(bus, late);
}

/** Whether a run of this id has been erased lately, or is being erased, and no new run has the id. */
export async function probeIsErased(bus: Transport, runId: string): Promise<boolean> {
  if (!Name.safeParse(runId).success) return false;
  return (
    (await readStopMarkers(bus, runId)).some(({ erased_at }) => erased_at) &&
    !(await probeLogExists(bus, runId))
  );
}

/** An older marker is that of an earlier run with the same id. */
export async function probeIsBeingErased(bus: Transport, { run_id, started_at }: Run): Promise<boolean> {
  return (await readStopMarkers(bus, run_id)).some(({ erased_at }) => erased_at && erased_at >= started_at);
}
