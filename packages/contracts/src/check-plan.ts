import type { Json } from "./json.ts";
import { compilePattern, compileSchema } from "./matchers.ts";
import { DEFAULT_SPECIALIST } from "./names.ts";
import { type Criterion, type LinkedStep, linkSteps, MAX_STEPS, type Plan } from "./plan.ts";
import { Pointer, referencesIn, tokensOf, valueAt } from "./pointer.ts";
import { quote } from "./problems.ts";
import { messageOf } from "./text.ts";

export interface PlanContext {
  /** The goal's input, which `/input` pointers must reach. */
  input: Json | undefined;
  /** Steps that a revision keeps. New steps may depend on them, and may not reuse their ids. */
  keptIds: string[];
}

type Graph = Map<string, string[]>;

/** What a schema cannot see: the graph, the pointers, and whether patterns and schemas compile. */
export function findPlanProblems(plan: Plan, { input, keptIds }: PlanContext): string[] {
  const steps = linkSteps(plan.steps);
  const graph: Graph = new Map(keptIds.map((id) => [id, []]));
  for (const step of steps) graph.set(step.id, step.depends_on);

  const problems = steps.flatMap((step, index) =>
    [
      ...idProblems(step, steps.slice(0, index), keptIds),
      ...step.depends_on
        .filter((id) => !graph.has(id))
        .map((id) => `depends_on names ${quote(id)}, which is not a step; use the id of a step in the plan`),
      ...pointerProblems(step, graph, input),
      ...step.criteria.flatMap((criterion, position) => criterionProblems(criterion, position, step)),
      ...((step.specialist ?? DEFAULT_SPECIALIST) === DEFAULT_SPECIALIST
        ? []
        : [`specialist ${quote(step.specialist)} does not exist; remove it or use "${DEFAULT_SPECIALIST}"`]),
    ].map((problem) => `steps[${index}].${problem}`),
  );
  const cycle = findCycle(graph);
  if (cycle) problems.push(`steps form a cycle (${cycle.join(" -> ")}); remove one of these from depends_on`);
  // A kept step may be one of these items, so the exact count waits until each list is expanded.
  const count = Math.max(
    steps.reduce((sum, step) => sum + sizeOf(step, input), 0),
    graph.size - steps.filter((step) => step.for_each).length,
  );
  if (count > MAX_STEPS)
    problems.push(`steps come to ${count} with their items or those kept, over the limit of ${MAX_STEPS}`);
  return problems;
}

/** A list that a step puts out is counted when it is there. */
function sizeOf({ for_each = "" }: LinkedStep, input: Json | undefined): number {
  const [root, ...rest] = tokensOf(for_each);
  const list = root === "input" && valueAt(input, rest);
  return Array.isArray(list) ? list.length : 1;
}

function idProblems({ id }: LinkedStep, earlier: LinkedStep[], keptIds: string[]): string[] {
  if (keptIds.includes(id))
    return [`id ${quote(id)} belongs to a finished step; leave it out or use a new id`];
  const duplicate = earlier.some((step) => step.id === id);
  return duplicate ? [`id ${quote(id)} is a duplicate; give each step its own id`] : [];
}

function pointerProblems(step: LinkedStep, graph: Graph, input: Json | undefined): string[] {
  const unreachable = (field: string, pointer: string): string[] => {
    const [root, ...rest] = tokensOf(pointer);
    const subject = `${field} points to ${quote(pointer)}`;
    if (root === "item") {
      if (field === "for_each") return [`${subject}; point it to a list under /input or /steps/<id>`];
      return step.for_each ? [] : [`${subject}, but the step has no for_each`];
    }
    if (root === "input") {
      const value = valueAt(input, rest);
      if (value === undefined) return [`${subject}, which is not in the goal's input`];
      return field === "for_each" && !Array.isArray(value) ? [`${subject}, which is not a list`] : [];
    }
    const source = rest[0] ?? "";
    if (ancestorsOf(step.id, graph).has(source)) return [];
    return [`${subject}, but the step does not wait for ${quote(source)}; add that to depends_on`];
  };
  return [
    ...(step.for_each ? unreachable("for_each", step.for_each) : []),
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

function criterionProblems(criterion: Criterion, position: number, step: LinkedStep): string[] {
  const field = `criteria[${position}]`;
  if (step.criteria.findIndex(({ name }) => name === criterion.name) < position) {
    return [`${field}.name ${quote(criterion.name)} is a duplicate; give each criterion its own name`];
  }
  try {
    if (criterion.type === "matches_regex") compilePattern(criterion.expected);
    if (criterion.type === "json_schema") compileSchema(criterion.expected);
    return [];
  } catch (error) {
    const kind =
      criterion.type === "json_schema"
        ? "JSON Schema"
        : "regular expression (RE2 syntax: no lookaround or backreferences)";
    return [`${field}.expected is not a valid ${kind}: ${messageOf(error)}`];
  }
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
