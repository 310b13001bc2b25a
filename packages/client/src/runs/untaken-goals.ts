import {
  indexFiltersOf,
  isGoalSubject,
  outlineOfGoal,
  probeLogExists,
  readUpTo,
  type StoredMessage,
  scanMessages,
  subjects,
  type Transport,
} from "@tercet/bus";
import { Blueprint, type RunStatus } from "@tercet/contracts";
import {
  foldEntry,
  hasAllWords,
  ownershipOf,
  type Run,
  runIdOfGoalMessage,
  searchWordsIn,
} from "@tercet/run";
import { type CallersSelection, isSelected } from "./run-selection.ts";

const MOST_GOALS_READ = 1_000;

/** The latest comes first. */
export async function readUntakenGoals(
  bus: Transport,
  query: CallersSelection & { status?: RunStatus; q?: string; limit?: number; before?: number },
): Promise<Run[]> {
  if ((query.status ?? "queued") !== "queued") return [];
  const goals = await readUpTo(scanMessages(bus, subjects.goals)[Symbol.asyncIterator](), MOST_GOALS_READ);
  const runs = new Map<string, Run>();
  for (const message of goals.filter(({ subject }) => isGoalSubject(subject)).reverse()) {
    if (runs.size >= (query.limit ?? Infinity)) break;
    if (message.sequence >= (query.before ?? Infinity)) continue;
    const run = runOfUntakenGoal(message);
    // Until its access has been checked, a goal may name anybody's scope, as a refused one may.
    if (
      run &&
      isSelected({ ...ownershipOf(run), refused: true, scope_denied: true }, query) &&
      hasAllWords({ ...run.goal, run_id: run.run_id }, searchWordsIn(query.q ?? "")) &&
      !(await probeIsIndexed(bus, run.run_id))
    )
      runs.set(run.run_id, run);
  }
  return [...runs.values()];
}

/** A run's row is stored a moment after its log begins. Until then its goal stands for it. */
async function probeIsIndexed(bus: Transport, runId: string): Promise<boolean> {
  if (!(await probeLogExists(bus, runId))) return false;
  return (await Promise.all(indexFiltersOf(runId).map((filter) => bus.readNext(filter, 0)))).some(Boolean);
}

/** A state that has only what the goal says. */
function runOfUntakenGoal(message: StoredMessage): Run | undefined {
  return foldEntry(undefined, {
    at: new Date(message.stored_at_ms).toISOString(),
    events: [
      {
        type: "run_started",
        run_id: runIdOfGoalMessage(message),
        ...outlineOfGoal(message),
        goal_hash: "",
        goal_sequence: message.sequence,
        blueprint: Blueprint.parse({ limits: { max_cost_usd: "none" } }),
        prices: {},
        trace: { trace_id: "", span_id: "", sampled: false },
      },
      {
        type: "run_queued",
        cause: "workers",
        reason: "No orchestrator has taken the goal yet.",
        needs_model: false,
      },
    ],
  });
}
