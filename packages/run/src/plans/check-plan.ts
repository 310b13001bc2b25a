import { type Json, pointerTokensOf, quote, referencesIn, valueAt } from "@tercet/base";
import { type LinkedStep, MAX_STEPS_AND_ITEMS, type Plan, Pointer, type StepPolicy } from "@tercet/contracts";
import { PatternPool } from "@tercet/matching";
import { findStepProblems } from "./check-step.ts";
import { findLastStepProblems } from "./last-step.ts";
import { findListProblem, linkSteps } from "./steps.ts";

/** What a plan is checked against. A field is left out when it is not known yet, and its checks are then skipped. */
export interface PlanContext {
  /** Pointers that start with `/input` must reach a value in this goal's input. */
  goal?: { input?: Json; stepped?: boolean };
  policy?: StepPolicy;
  /** Steps that a revision keeps. New steps may depend on them, and may not reuse their ids. */
  keptIds: string[];
  /** The steps that a revision replaces, and whose unaccepted file changes a new step may take over. */
  idsWithChanges?: string[];
}

type Graph = Map<string, string[]>;

/**
 * Finds the mistakes that the zod schema cannot see: in the dependencies, in the pointers, and in patterns and schemas
 * that do not compile.
 */
export function findPlanProblems(
  plan: Plan,
  { goal, policy, keptIds, idsWithChanges = [] }: PlanContext,
): string[] {
  const steps = linkSteps(plan.steps);
  const graph: Graph = new Map(keptIds.map((id) => [id, []]));
  for (const step of steps) graph.set(step.id, [...new Set(step.depends_on)]);

  const patterns = new PatternPool();
  const problems = steps.flatMap((step, index) =>
    [
      ...findIdProblems(step, steps.slice(0, index), keptIds),
      ...step.depends_on
        .filter((id) => !graph.has(id))
        .map((id) => `depends_on names ${quote(id)}, which is not a step; use the id of a step in the plan`),
      ...findPointerProblems(step, graph, goal),
      ...findKeptChangesProblems(step, steps.slice(0, index), idsWithChanges),
      ...findStepProblems(step, policy, patterns),
    ].map((problem) => `steps[${index}].${problem}`),
  );
  const cycle = findCycle(graph);
  if (cycle) problems.push(`steps form a cycle (${cycle.join(" -> ")}); remove one of these from depends_on`);
  if (policy?.last_step) problems.push(...findLastStepProblems(plan, policy.last_step.specialist));
  // A step that a revision keeps may turn out to be an item of a new batch, so the exact count is checked later, when
  // each list is expanded.
  const count = Math.max(
    steps.reduce((sum, step) => sum + countStepsWithItems(step, goal?.input), 0),
    graph.size - steps.filter((step) => step.for_each).length,
  );
  if (count > MAX_STEPS_AND_ITEMS)
    problems.push(
      `steps come to ${count} with their items or those kept, over the limit of ${MAX_STEPS_AND_ITEMS}`,
    );
  for (const step of steps) {
    const problem = findListProblem(step, {
      length: countStepsWithItems(step, goal?.input),
      isStepped: goal?.stepped,
    });
    if (problem) problems.push(`step ${step.id}: for_each ${step.for_each} ${problem}`);
  }
  return problems;
}

function findKeptChangesProblems(
  { keeps_changes_of: source, for_each }: LinkedStep,
  earlier: LinkedStep[],
  idsWithChanges: string[],
): string[] {
  if (source === undefined) return [];
  const subject = `keeps_changes_of names ${quote(source)}`;
  if (!idsWithChanges.includes(source))
    return [`${subject}, which is not an unfinished step of an earlier plan with unaccepted changes`];
  if (for_each) return [`${subject}, but a step with for_each cannot take over changes`];
  return earlier.some((other) => other.keeps_changes_of === source)
    ? [`${subject}, as another step does; only one step can take over those changes`]
    : [];
}

/** A list in the goal's input is counted now. A list that another step outputs counts as one step until it exists. */
function countStepsWithItems({ for_each = "" }: LinkedStep, input: Json | undefined): number {
  const [root, ...rest] = pointerTokensOf(for_each);
  const list = root === "input" && valueAt(input, rest);
  return Array.isArray(list) ? list.length : 1;
}

function findIdProblems({ id }: LinkedStep, earlier: LinkedStep[], keptIds: string[]): string[] {
  if (keptIds.includes(id))
    return [`id ${quote(id)} belongs to a finished step; leave it out or use a new id`];
  const duplicate = earlier.some((step) => step.id === id);
  return duplicate ? [`id ${quote(id)} is a duplicate; give each step its own id`] : [];
}

function findPointerProblems(step: LinkedStep, graph: Graph, goal: PlanContext["goal"]): string[] {
  let ancestors: Set<string> | undefined;
  const unreachable = (field: string, pointer: string): string[] => {
    const [root, ...rest] = pointerTokensOf(pointer);
    const subject = `${field} points to ${quote(pointer)}`;
    if (root === "item") {
      if (field === "for_each") return [`${subject}; point it to a list under /input or /steps/<id>`];
      return step.for_each ? [] : [`${subject}, but the step has no for_each`];
    }
    if (root === "input") {
      if (!goal) return [];
      const value = valueAt(goal.input, rest);
      if (value === undefined) return [`${subject}, which is not in the goal's input`];
      return field === "for_each" && !Array.isArray(value) ? [`${subject}, which is not a list`] : [];
    }
    const source = rest[0] ?? "";
    ancestors ??= ancestorsOf(step.id, graph);
    if (ancestors.has(source)) return [];
    return [`${subject}, but the step does not wait for ${quote(source)}; add that to depends_on`];
  };
  return [
    ...(step.for_each ? unreachable("for_each", step.for_each) : []),
    ...(typeof step.wait?.until === "object" ? unreachable("wait.until", step.wait.until.$from) : []),
    ...(step.inputs ?? []).flatMap((pointer) => unreachable("inputs", pointer)),
    ...referencesIn(step.call?.arguments ?? null).flatMap((reference) => {
      const pointer = Pointer.safeParse(reference.$from);
      if (pointer.success && Object.keys(reference).length === 1) {
        return unreachable("call.arguments", pointer.data);
      }
      return [
        `call.arguments has ${quote(reference)}; write only { "$from": "/input/...", "/steps/<id>/..." or "/item/..." }`,
      ];
    }),
  ];
}

function ancestorsOf(id: string, graph: Graph): Set<string> {
  const ancestors = new Set(graph.get(id));
  for (const ancestor of ancestors) for (const next of graph.get(ancestor) ?? []) ancestors.add(next);
  return ancestors;
}

function findCycle(graph: Graph): string[] | undefined {
  const cleared = new Set<string>();
  const visit = (ids: Iterable<string>, path: string[]): string[] | undefined => {
    for (const id of ids) {
      if (cleared.has(id)) continue;
      if (path.includes(id)) return [...path.slice(path.indexOf(id)), id];
      const cycle = visit(graph.get(id) ?? [], [...path, id]);
      if (cycle) return cycle;
      cleared.add(id);
    }
    return undefined;
  };
  return visit(graph.keys(), []);
}
