import { canonicalJson } from "@tercet/base";
import { readJournal, type Transport } from "@tercet/bus";
import type {
  CritiqueTask,
  JournalEntry,
  MergeCheckTask,
  ReviewTask,
  SecretPlace,
  WriteCheckTask,
} from "@tercet/contracts";
import { callsIn, checkpointsIn, readsToolCalls, secretPlacesIn } from "@tercet/run";
import type { RepositoryCache } from "@tercet/workspace";
import type { CallRecord, Evidence } from "../checks/mechanical-checks.ts";
import {
  type InspectionDeps,
  runAttemptInspection,
  runFinalInspection,
  runMergeInspection,
} from "../files/inspection.ts";
import { EvidenceTooLargeError } from "./parts.ts";

// The critic reads the executor's journals and the files itself, and does not rely on anyone's summary of them.

type EvidenceDeps = Omit<InspectionDeps, "repository"> & { bus: Transport; repositories: RepositoryCache };

/** Reads the journals of an attempt, and of the step's earlier attempts. */
export async function readStepRecord(
  bus: Transport,
  { run_id, earlier_attempt_ids }: CritiqueTask | WriteCheckTask,
  attemptId: string,
): Promise<{ journal: JournalEntry[]; record: CallRecord }> {
  const [journal = [], ...earlierJournals] = await Promise.all(
    [attemptId, ...earlier_attempt_ids].map((attempt_id) =>
      readJournal(bus, { run_id, role: "executor", attempt_id }),
    ),
  );
  return { journal, record: { calls: callsIn(journal), earlierCalls: earlierJournals.flatMap(callsIn) } };
}

export async function loadAttemptEvidence(task: CritiqueTask, deps: EvidenceDeps): Promise<Evidence> {
  const { journal, record } = await readStepRecord(deps.bus, task, task.attempt_id);
  const { workspace } = task;
  const files =
    workspace &&
    (await deps.repositories.use(task.run_id, (repository) =>
      runAttemptInspection({ ...task, workspace }, journal, { ...deps, repository }),
    ));
  return { ...record, files };
}

const MAX_RESULTS_LENGTH = 64 * 2 ** 20;

/** A run may have hundreds of journals. They are read only if a check is about calls, or if files must be redacted. */
export async function loadRunEvidence(
  task: ReviewTask | MergeCheckTask,
  deps: EvidenceDeps,
): Promise<Evidence> {
  const { workspace, checks = [] } = task;
  const needsCalls = checks.some(readsToolCalls);
  const record: CallRecord = { calls: [], earlierCalls: [] };
  const secretPlaces = new Map<string, SecretPlace>();
  const snapshotsWithSecrets = new Set<string | undefined>();
  let wereFilesScanned = false;
  let resultLength = 0;
  for (const { is_accepted, ...attempt } of needsCalls || workspace ? task.attempts : []) {
    const journal = await readJournal(deps.bus, { ...attempt, role: "executor" });
    const calls = needsCalls ? callsIn(journal) : [];
    resultLength += calls.reduce((sum, { result }) => sum + (result?.text.length ?? 0), 0);
    if (resultLength > MAX_RESULTS_LENGTH)
      throw new EvidenceTooLargeError(
        `The results of its calls come to more than ${MAX_RESULTS_LENGTH / 2 ** 20} MiB, which is the most that a check reads.`,
      );
    (is_accepted ? record.calls : record.earlierCalls).push(...calls);
    const lastCheckpoint = checkpointsIn(journal).at(-1);
    wereFilesScanned ||= lastCheckpoint !== undefined;
    for (const place of secretPlacesIn(journal).filter((found) => !secretPlaces.has(canonicalJson(found)))) {
      secretPlaces.set(canonicalJson(place), place);
      snapshotsWithSecrets.add(lastCheckpoint?.to);
    }
  }
  if (!workspace) return record;
  const files = await deps.repositories.use(task.run_id, async (repository) => {
    // A secret's place may be in a version of a file that was never accepted.
    for (const snapshot of snapshotsWithSecrets) await repository.fetch(snapshot);
    const places = wereFilesScanned ? [...secretPlaces.values()] : undefined;
    return task.kind === "merge_check"
      ? runMergeInspection(task, places, { ...deps, repository })
      : runFinalInspection({ ...task, workspace }, places, { ...deps, repository });
  });
  return { ...record, files };
}
