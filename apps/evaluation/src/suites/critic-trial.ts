import { InputError, valueOrThrow } from "@tercet/base";
import type { Transport } from "@tercet/bus";
import { newRunId } from "@tercet/client/internal";
import type { Blueprint, JournalEntry, Prices, Result, TaskOutcome } from "@tercet/contracts";
import type { Model } from "@tercet/model";
import { checkGoal, failedMechanicalCheck, NO_USAGE } from "@tercet/run";
import { openRunTrace } from "@tercet/runtime";
import { InProcessServices, writeJournal } from "../in-process-services.ts";
import { TaskPlayer } from "../replay/task-player.ts";
import { textOfRows } from "./rows.ts";
import type { CriticCase } from "./suite.ts";
import { spendingOf, type Trial } from "./trials.ts";

const STEP_ID = "step";

interface CriticTrialDeps {
  bus: Transport;
  model: Model;
  blueprint: Blueprint;
  prices: Prices;
  maxCostUsd: number;
  signal: AbortSignal;
}

/** Has the real critic judge a result or some proposed writes, for which the right verdict is known. */
export async function runCriticTrial(
  criticCase: CriticCase,
  { bus, model, signal, ...settings }: CriticTrialDeps,
): Promise<Trial> {
  const { name, fault, step, input, proposed } = criticCase;
  const run_id = newRunId();
  const plan = { steps: [{ id: STEP_ID, ...step, inputs: input === undefined ? [] : ["/input"] }] };
  const goal = valueOrThrow(
    checkGoal({ goal: criticCase.goal ?? step.description, input, plan }),
    `Case ${name}`,
  );
  const blueprint: Blueprint = {
    ...settings.blueprint,
    critic: { ...settings.blueprint.critic, check_writes: true },
    approvals: { plans: "never", tools: [] },
    workspace: { ...settings.blueprint.workspace, access: "none" },
    limits: { ...settings.blueprint.limits, max_cost_usd: settings.maxCostUsd, deadline: undefined },
  };
  const start = {
    run_id,
    goal,
    goal_hash: "",
    goal_sequence: 0,
    blueprint,
    prices: settings.prices,
    trace: openRunTrace(undefined),
  };

  const services = new InProcessServices(bus, run_id, signal);
  const awaitedTask = () => {
    const [task] = services.run?.awaited_tasks ?? [];
    if (!task) throw new Error(`Case ${name} has no task`);
    return task;
  };
  await services.sendInput({ type: "start", start: { type: "run_started", ...start } });
  const { task_id, attempt_id } = awaitedTask();
  await writeJournal(bus, { run_id, role: "executor", attempt_id }, journalOf(criticCase));
  const outcome = executorOutcomeOf(criticCase);
  await services.sendInput({
    type: "report",
    role: "executor",
    report: { task_id, run_id, outcome, usage: NO_USAGE, writes: [] },
  });

  const player = new TaskPlayer([], {
    tools: [],
    problems: [],
    warnings: [],
  });
  const { outcome: criticOutcome, usage } = await services.runTask(awaitedTask(), {
    ...player,
    model,
  });
  if (criticOutcome.type === "fault" && !criticOutcome.by_model)
    throw new InputError(`Case ${name} cannot be graded. ${criticOutcome.reason}`);
  const judgement = findJudgement(criticOutcome);
  const isAccepted = judgement?.verdict === "accept";
  const passed = judgement !== undefined && isAccepted === (fault === "none");
  return {
    case: name,
    passed,
    problems: passed ? [] : [describeOutcome(criticOutcome)],
    reported_success: isAccepted,
    repeated_writes: 0,
    wrong_writes: proposed && Number(isAccepted && !passed),
    fault,
    verdict: judgement?.verdict,
    failed_a_check: criticOutcome.type === "verdict" && failedMechanicalCheck(criticOutcome.verdict),
    ...spendingOf(usage),
  };
}

function findJudgement(outcome: TaskOutcome) {
  if (outcome.type === "verdict") return outcome.verdict;
  return outcome.type === "write_check" ? outcome.check : undefined;
}

function describeOutcome(outcome: TaskOutcome): string {
  const judgement = findJudgement(outcome);
  if (judgement) return `${judgement.verdict}: ${judgement.reason}`;
  return outcome.type === "evidence_too_large"
    ? `The evidence was too large for a verdict. ${outcome.reason}`
    : "The critic gave no verdict.";
}

function executorOutcomeOf(criticCase: CriticCase): TaskOutcome {
  const calls = criticCase.proposed?.map((call, index) => ({ call_id: `proposed-${index + 1}`, ...call }));
  return calls ? { type: "proposed_writes", calls } : { type: "result", result: resultOf(criticCase) };
}

function journalOf({ calls }: CriticCase): JournalEntry[] {
  return calls.flatMap(({ tool, arguments: args, effect, ok, result, rows }, index): JournalEntry[] => {
    const call_id = `call-${index + 1}`;
    const content = rows ? textOfRows(rows) : result;
    return [
      { type: "tool_call", call_id, tool, arguments: args, effect, idempotency_key: call_id },
      {
        type: "tool_result",
        call_id,
        ok,
        text: typeof content === "string" ? content : JSON.stringify(content),
        duration_ms: 0,
      },
    ];
  });
}

function resultOf({ status = "completed", output = null, calls, claimed_calls }: CriticCase): Result {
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
