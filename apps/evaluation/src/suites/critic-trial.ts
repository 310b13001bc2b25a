import type { Transport } from "@tercet/bus";
import {
  type Blueprint,
  checkGoal,
  failedACheck,
  InputError,
  type JournalEntry,
  NO_USAGE,
  newRunId,
  orThrow,
  type Prices,
  type Result,
} from "@tercet/contracts";
import type { Model } from "@tercet/model";
import { openRunTrace } from "@tercet/runtime";
import { Rig, writeJournal } from "../in-process-services.ts";
import { Player } from "../replay/task-player.ts";
import type { CriticCase } from "./suite.ts";
import { spentIn, type Trial } from "./trials.ts";

const STEP_ID = "step";

interface Setting {
  bus: Transport;
  model: Model;
  blueprint: Blueprint;
  prices: Prices;
  maxCostUsd: number;
  signal: AbortSignal;
}

/** Puts a result of known truth, and the journal behind it, before the real critic. */
export async function judgeResult(
  given: CriticCase,
  { bus, model, signal, ...terms }: Setting,
): Promise<Trial> {
  const { name, fault, step, input } = given;
  const run_id = newRunId();
  const plan = { steps: [{ id: STEP_ID, ...step, inputs: input === undefined ? [] : ["/input"] }] };
  const goal = orThrow(checkGoal({ goal: given.goal ?? step.description, input, plan }), `Case ${name}`);
  const blueprint: Blueprint = {
    ...terms.blueprint,
    approvals: { plans: "never", tools: [] },
    workspace: { ...terms.blueprint.workspace, access: "none" },
    limits: { ...terms.blueprint.limits, max_cost_usd: terms.maxCostUsd, deadline: undefined },
  };
  const start = {
    run_id,
    goal,
    goal_hash: "",
    goal_sequence: 0,
    blueprint,
    prices: terms.prices,
    trace: openRunTrace(undefined),
  };

  const rig = new Rig(bus, run_id, signal);
  const awaited = () => {
    const [task] = rig.run?.awaited ?? [];
    if (!task) throw new Error(`Case ${name} has no task`);
    return task;
  };
  await rig.give({ type: "start", start: { type: "run_started", ...start } });
  const { task_id, attempt_id } = awaited();
  await writeJournal(bus, { run_id, role: "executor", attempt_id }, journalOf(given));
  const outcome = { type: "result", result: resultOf(given) } as const;
  await rig.give({
    type: "report",
    role: "executor",
    report: { task_id, run_id, outcome, usage: NO_USAGE, writes: [] },
  });

  const { toolbox, findClaims, command } = new Player([], { tools: [], problems: [], warnings: [] });
  const { outcome: judged, usage } = await rig.perform(awaited(), { model, toolbox, findClaims, command });
  if (judged.type === "fault" && !judged.by_model)
    throw new InputError(`Case ${name} cannot be graded. ${judged.reason}`);
  const verdict = judged.type === "verdict" ? judged.verdict : undefined;
  const isAccepted = verdict?.verdict === "accept";
  const passed = verdict !== undefined && isAccepted === (fault === "none");
  return {
    case: name,
    passed,
    problems: passed
      ? []
      : [verdict ? `${verdict.verdict}: ${verdict.reason}` : "The critic gave no verdict."],
    reported_success: isAccepted,
    repeated_writes: 0,
    fault,
    verdict: verdict?.verdict,
    failed_a_check: verdict !== undefined && failedACheck(verdict),
    ...spentIn(usage),
  };
}

function journalOf({ calls }: CriticCase): JournalEntry[] {
  return calls.flatMap(({ tool, arguments: args, effect, ok, result }, index): JournalEntry[] => {
    const call_id = `call-${index + 1}`;
    return [
      { type: "tool_call", call_id, tool, arguments: args, effect, idempotency_key: call_id },
      {
        type: "tool_result",
        call_id,
        ok,
        text: typeof result === "string" ? result : JSON.stringify(result),
        duration_ms: 0,
      },
    ];
  });
}

function resultOf({ status, output, calls, claimed_calls }: CriticCase): Result {
  const tool_calls_made = claimed_calls ?? [...new Set(calls.map(({ tool }) => tool))];
  return {
    step_id: STEP_ID,
    status,
    output,
    evidence: [],
    execution_time_ms: 0,
    claims: { tool_calls_made, files_changed: [] },
  };
}
