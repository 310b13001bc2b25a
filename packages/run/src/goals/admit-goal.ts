import { type Checked, quote } from "@tercet/base";
import { type Blueprint, DEFAULT_BLUEPRINT, type Goal, type Prices } from "@tercet/contracts";
import { compileInputSchema } from "@tercet/matching";
import { givenPlanOf, stepPolicyOf } from "../blueprints/given-plan.ts";
import { findPriceProblems } from "../budget/prices.ts";
import { findPlanProblems } from "../plans/check-plan.ts";
import { findChecksProblems } from "../plans/check-step.ts";
import { checksOf, isFileCriterion } from "../plans/criteria.ts";
import { needsWorkspace } from "../plans/steps.ts";
import { workspaceAccessOf } from "../state/landing.ts";

/** The parts of an orchestrator's config that decide whether a goal may run. */
export interface AdmissionPolicy {
  /** There is always a default one. */
  blueprints: Map<string, Blueprint>;
  prices: Prices;
}

export interface AdmittedGoal {
  /** With the defaults of the blueprint's input filled in. */
  goal: Goal;
  blueprint: Blueprint;
}

/** Checks that a well-formed goal can run under the blueprint that it names. */
export function admitGoal(given: Goal, { blueprints, prices }: AdmissionPolicy): Checked<AdmittedGoal> {
  const { blueprint: name = DEFAULT_BLUEPRINT } = given;
  const blueprint = blueprints.get(name);
  if (!blueprint) {
    const known = [...blueprints.keys()].join(", ");
    return refuse(
      `blueprint "${name}" is not in the orchestrator's config; use one of: ${known}. ` +
        "A config that sets blueprints.default offers a shipped blueprint only if it lists it, as in code-review: tercet:code-review",
    );
  }
  if (given.plan && (blueprint.plan || blueprint.step))
    return refuse(`blueprint "${name}" sets its own steps; remove the goal's plan`);
  const input = blueprint.input && compileInputSchema(blueprint.input)(given.input);
  if (input && !input.ok) return input;

  const admitted = { goal: input ? { ...given, input: input.value } : given, blueprint };
  const problems = [
    ...findGivenPlanProblems(admitted, name),
    ...findChecksProblems(given.checks, stepPolicyOf(blueprint)),
    ...findWorkspaceProblems(admitted, name),
    ...findPriceProblems(blueprint, prices, given.limits?.max_cost_usd ?? blueprint.limits.max_cost_usd),
  ];
  return problems.length === 0 ? { ok: true, value: admitted } : { ok: false, problems };
}

const refuse = (problem: string): Checked<never> => ({ ok: false, problems: [problem] });

function findGivenPlanProblems({ goal, blueprint }: AdmittedGoal, name: string): string[] {
  const plan = givenPlanOf(blueprint, goal);
  const problems = plan ? findPlanProblems(plan, { goal, keptIds: [], policy: stepPolicyOf(blueprint) }) : [];
  return problems.map((problem) => `${goal.plan ? "" : `blueprint "${name}": `}plan.${problem}`);
}

function findWorkspaceProblems({ goal, blueprint }: AdmittedGoal, name: string): string[] {
  const access = workspaceAccessOf({ goal, blueprint });
  if (access === "read" && !goal.workspace)
    return [`blueprint "${name}" reads a workspace; give --workspace`];
  if (access) return [];
  if (goal.workspace) return [`the goal has a workspace, and blueprint "${name}" has workspace.access none`];
  const step = givenPlanOf(blueprint, goal)?.steps.find(needsWorkspace);
  const fileCheck = checksOf({ goal, blueprint }).find(isFileCriterion);
  const user = step ? `step ${step.id}` : fileCheck && `the check ${quote(fileCheck.name)}`;
  return user ? [`${user} needs a workspace; give --workspace, or set the blueprint's workspace.access`] : [];
}
