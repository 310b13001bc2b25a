import { hashOf } from "@tercet/base";
import type { IssuedTask, Task } from "@tercet/contracts";
import {
  checksOf,
  distinctWrites,
  isReplanningAfterHarm,
  ledgerFor,
  modelForSummary,
  outputSchemasOf,
  policyForNextPlan,
  priceOf,
  type Run,
  runDeadlineOf,
  type StepState,
  specialistForSetup,
  stepOf,
  toolPolicyOf,
  writesOfRun,
} from "@tercet/run";
import { budgetLeft } from "../rules/budget.ts";
import { aboutRun, attemptsToReview, revisionOf, stepsToReview } from "./about-run.ts";
import { aboutStep } from "./about-step.ts";
import {
  finalReviewNeedsModel,
  shouldFinalReviewJudgeGoal,
  shouldVerdictCoverGoal,
} from "./final-review-scope.ts";
import { writesOfOtherSteps } from "./other-writes.ts";
import { isAboutOutput, maxInlineOutputBytesOf, outputToCheck } from "./run-output.ts";
import { projectFor, workspaceToSetUp } from "./setup.ts";
import { dependantsOf, modelAndInstructionsFor, stepToJudge } from "./step-settings.ts";
import { aboutMerge, workspaceToPlan, workspaceToReview } from "./workspace.ts";

/** A task's whole message. This file decides what each role gets to know. */
export function taskFor(run: Run, issued: IssuedTask): Task {
  const {
    kind,
    task_id,
    attempt_id,
    step_id,
    ruling,
    must_end,
    allowance,
    scope_allowance_usd = Infinity,
  } = issued;
  const { model, instructions } = modelAndInstructionsFor(run, { kind, step_id });
  const commonFields = {
    task_id,
    attempt_id,
    run_id: run.run_id,
    date: run.date ?? run.started_at.slice(0, 10),
    model,
    instructions,
    price: priceOf(model, run.prices),
    bounds: {
      allowance: { ...allowance, cost_usd: Math.min(allowance.cost_usd, scope_allowance_usd) },
      time_left_ms: budgetLeft(run).working_time_ms,
      max_attempt_time: run.blueprint.limits.max_attempt_time,
      deadline: runDeadlineOf(run),
    },
    project: projectFor(run, issued),
  };
  const aboutGoal = {
    goal: run.goal.goal,
    clarifications: run.clarifications,
    messages: unlessEmpty(run.messages),
  };
  const check_writes = run.blueprint.judging === "model" && run.blueprint.critic.check_writes;
  const criticFields = { ...commonFields, ...aboutGoal, reported_harm: run.reported_harm };

  switch (kind) {
    case "setup":
      return { kind, ...commonFields, specialist: specialistForSetup(run), workspace: workspaceToSetUp(run) };
    case "plan":
      return {
        kind,
        ...commonFields,
        ...aboutGoal,
        input: run.goal.input,
        output_schemas: unlessEmpty(outputSchemasOf(run)),
        checks: checksOf(run),
        recalled: run.recalled,
        terms: policyForNextPlan(run),
        check_writes,
        specialists: Object.fromEntries(
          Object.entries(run.blueprint.specialists).map(([name, { description }]) => [name, description]),
        ),
        workspace: workspaceToPlan(run),
        revising: run.plans.length > 0 ? revisionOf(run) : undefined,
        kept_signals: unlessEmpty([...new Set(run.kept_signals.map(({ name }) => name))]),
        denied_plan: run.denied_plan,
      };
    case "execute": {
      const state = stepOf(run, step_id);
      const previous_output = state.attempts.at(-2)?.result?.output;
      return {
        kind,
        ...commonFields,
        ...aboutStep(run, state),
        step: stepToJudge(state),
        checks: checksOf(run),
        messages: unlessEmpty(run.messages.filter(({ is_read }) => is_read)),
        previous_output,
        max_inline_output_bytes: maxInlineOutputBytesOf(run, state),
        tools: toolPolicyOf(run.blueprint, state.step.specialist),
        recalled: run.recalled && { flaky_tools: run.recalled.flaky_tools, lessons: run.recalled.lessons },
        max_turns: run.blueprint.limits.max_turns,
        guardrails: run.blueprint.guardrails,
        context: run.blueprint.context,
        summary_price: priceOf(modelForSummary(model, run.blueprint.context), run.prices),
        ...ledgerFor(run, state),
        ruling,
        check_writes,
        must_end: must_end || isReplanningAfterHarm(run) || undefined,
        write_check: state.attempts.at(-1)?.write_checks?.at(-1),
      };
    }
    case "write_check": {
      const state = stepOf(run, step_id);
      if (!state.proposal) throw new Error(`Task ${task_id} has no calls to check`);
      return {
        kind,
        ...criticFields,
        ...aboutStep(run, state),
        ...writesOfOtherSteps(run, state, state.proposal.calls),
        earlier_attempt_ids: earlierAttemptIdsOf(state),
        proposing_attempt_id: state.proposal.task.attempt_id,
        executor_instructions: modelAndInstructionsFor(run, state.proposal.task).instructions,
        calls: state.proposal.calls,
      };
    }
    case "critique": {
      const state = stepOf(run, step_id);
      const result = state.attempts.at(-1)?.result;
      if (!result) throw new Error(`Task ${task_id} has no result to judge`);
      const step = stepToJudge(state);
      return {
        kind,
        ...criticFields,
        ...aboutStep(run, state),
        step,
        caller_criteria: step.criteria.slice(state.step.criteria.length).map(({ name }) => name),
        result,
        result_hash: hashOf(result),
        checks_only: run.blueprint.judging === "checks",
        caller_claims: state.attempts.at(-1)?.caller?.evidence ?? [],
        earlier_attempt_ids: earlierAttemptIdsOf(state),
        dependants: dependantsOf(run, state).map(({ step }) => step.description),
        whole_run: shouldVerdictCoverGoal(run) ? aboutRun(run) : undefined,
      };
    }
    case "merge_check":
      return { kind, ...commonFields, ...aboutMerge(run, stepOf(run, step_id)) };
    case "review":
      return {
        kind,
        ...criticFields,
        ...aboutRun(run),
        judges_goal: shouldFinalReviewJudgeGoal(run),
        steps: finalReviewNeedsModel(run) ? stepsToReview(run) : [],
        writes: distinctWrites(writesOfRun(run)),
        output: checksOf(run).some(isAboutOutput) ? outputToCheck(run) : undefined,
        attempts: attemptsToReview(run),
        workspace: workspaceToReview(run),
      };
  }
}

const earlierAttemptIdsOf = ({ attempts }: StepState) => attempts.slice(0, -1).map(({ id }) => id);

const unlessEmpty = <Item>(list: Item[]) => (list.length > 0 ? list : undefined);
