import type { RunResult } from "@tercet/contracts";
import type { Run } from "../state/run.ts";

export function runResultOf(run: Run): RunResult | undefined {
  const { run_id, ending, goal_sequence, goal_hash } = run;
  if (!ending) return undefined;
  return {
    run_id,
    first_run_id: run.first_run_id ?? run_id,
    requested_run_id: run.requested_run_id ?? null,
    goal_sequence,
    goal_hash,
    status: ending.status,
    reason: ending.reason ?? null,
    output: ending.output,
    result: ending.result ?? null,
    ended_at: ending.at,
  };
}
