import { leavesOf } from "@tercet/base";
import type { ToolUse, WriteCheckTask } from "@tercet/contracts";
import {
  distinctWrites,
  isSameCall,
  type Run,
  type RunWrite,
  type StepState,
  writesOfRun,
} from "@tercet/run";

/** Showing every item of a batch the writes of all the others would make the batch's cost grow with its square. */
const MOST_WRITES_OF_OTHER_ITEMS = 30;

/** What the write check is told of the run's other steps, so that it can notice a repeat in other words. */
export function writesOfOtherSteps(
  run: Run,
  state: StepState,
  calls: ToolUse[],
): Pick<WriteCheckTask, "writes" | "writes_under_way"> {
  const isOtherItem = ({ by }: RunWrite) =>
    state.batch !== undefined && by.batch?.step_id === state.batch.step_id;
  // Of two steps that ask for the same write, only the second may be told of the other, or both would be rejected.
  const askedLater = ({ proposal }: StepState) => (proposal?.number ?? 0) > (state.proposal?.number ?? 0);
  const others = writesOfRun(run).filter(({ by }) => by !== state);
  return {
    writes: [
      ...distinctWrites(others.filter((write) => !isOtherItem(write))),
      ...mostAlike(distinctWrites(others.filter(isOtherItem)), calls),
    ],
    writes_under_way: mostAlike(
      run.steps
        .filter((other) => other !== state && !askedLater(other))
        .flatMap((other) => callsUnderWay(run, other)),
      calls,
    ),
  };
}

/** The calls that a parallel step has proposed or been allowed, and that the run's log does not show as made yet. */
function callsUnderWay({ denials }: Run, { attempts, proposal, progress }: StepState): ToolUse[] {
  const attempt = attempts.at(-1);
  if (!attempt || attempt.result || attempt.ended_at || progress.status === "sent_to_person_by_critic")
    return [];
  const latest = attempt.write_checks?.at(-1);
  const calls = proposal?.calls ?? (latest?.verdict === "accept" ? latest.calls : []);
  const isSettled = (call: ToolUse) =>
    attempt.writes.some(({ call_id }) => call_id === call.call_id) ||
    denials.some((denial) => isSameCall(denial.call, call));
  return calls.filter((call) => !isSettled(call));
}

type Call = Pick<ToolUse, "tool" | "arguments">;

/**
 * Those that share argument values with the proposed calls come first, and among equals the latest. A rare value, such
 * as an order's id, counts for more than a common one, such as a currency.
 */
function mostAlike<Write extends Call>(writes: Write[], calls: Call[]): Write[] {
  if (writes.length <= MOST_WRITES_OF_OTHER_ITEMS) return writes;
  const proposedValues = new Set(calls.flatMap(valuesIn));
  const candidates = writes.map((write) => ({
    write,
    shared: [...new Set(valuesIn(write))].filter((value) => proposedValues.has(value)),
  }));
  const timesShared = new Map<string, number>();
  for (const value of candidates.flatMap(({ shared }) => shared))
    timesShared.set(value, (timesShared.get(value) ?? 0) + 1);
  return candidates
    .map(({ write, shared }) => ({
      write,
      likeness: shared.reduce((sum, value) => sum + 1 / (timesShared.get(value) ?? 1), 0),
    }))
    .toReversed()
    .toSorted((a, b) => b.likeness - a.likeness)
    .slice(0, MOST_WRITES_OF_OTHER_ITEMS)
    .map(({ write }) => write);
}

function valuesIn({ tool, arguments: args }: Call): string[] {
  return [tool, ...leavesOf(args).map((leaf) => String(leaf).trim().toLowerCase())];
}
