import * as z from "zod";
import { compilePin } from "./globs.ts";
import type { Json } from "./json.ts";
import { compileSchema } from "./matchers.ts";
import { DEFAULT_SPECIALIST, Name } from "./names.ts";
import { PatternPool } from "./patterns.ts";
import { type Criterion, type LinkedStep, linkSteps, MAX_STEPS, type Plan, type Step } from "./plan.ts";
import { Pointer, referencesIn, tokensOf, valueAt } from "./pointer.ts";
import { quote } from "./problems.ts";
import { excerpt, messageOf } from "./text.ts";
import { isAllowed, ToolTerms } from "./tool-terms.ts";
import { MAX_TOOL_NAME_LENGTH } from "./tools.ts";
import { OverLimitError } from "./work-budget.ts";
import { inWorkspace } from "./workspace.ts";

/** What a blueprint allows a step. */
export const StepTerms = z.object({
  /** By specialist, the default one included. */
  executors: z.record(Name, ToolTerms),
  checks_only: z.boolean(),
});
export type StepTerms = z.infer<typeof StepTerms>;

/** What is absent is not known yet, and is not checked. */
export interface PlanContext {
  /** Its input is what `/input` pointers must reach. */
  goal?: { input?: Json };
  terms?: StepTerms;
  /** Steps that a revision keeps. New steps may depend on them, and may not reuse their ids. */
  keptIds: string[];
}

const CAUSE_EXCERPT = 500;

type Graph = Map<string, string[]>;

/** What a schema cannot see: the graph, the pointers, and whether patterns and schemas compile. */
export function findPlanProblems(plan: Plan, { goal, terms, keptIds }: PlanContext): string[] {
  const steps = linkSteps(plan.steps);
  const graph: Graph = new Map(keptIds.map((id) => [id, []]));
  for (const step of steps) graph.set(step.id, [...new Set(step.depends_on)]);

  const patterns = new PatternPool();
  const problems = steps.flatMap((step, index) =>
    [
      ...idProblems(step, steps.slice(0, index), keptIds),
      ...step.depends_on
        .filter((id) => !graph.has(id))
        .map((id) => `depends_on names ${quote(id)}, which is not a step; use the id of a step in the plan`),
      ...pointerProblems(step, graph, goal),
      ...findStepProblems(step, terms, patterns),
    ].map((problem) => `steps[${index}].${problem}`),
  );
  const cycle = findCycle(graph);
  if (cycle) problems.push(`steps form a cycle (${cycle.join(" -> ")}); remove one of these from depends_on`);
  // A kept step may be one of these items, so the exact count waits until each list is expanded.
  const count = Math.max(
    steps.reduce((sum, step) => sum + sizeOf(step, goal?.input), 0),
    graph.size - steps.filter((step) => step.for_each).length,
  );
  if (count > MAX_STEPS)
    problems.push(`steps come to ${count} with their items or those kept, over the limit of ${MAX_STEPS}`);
  return problems;
}

/** What is wrong with a step whatever the plan around it. The steps of one plan share their `patterns`. */
export function findStepProblems(
  step: Step,
  terms: StepTerms | undefined,
  patterns = new PatternPool(),
): string[] {
  const names = new Set<string>();
  return [
    ...step.criteria.flatMap((criterion, position) => {
      const field = `criteria[${position}]`;
      if (names.has(criterion.name))
        return [`${field}.name ${quote(criterion.name)} is a duplicate; give each criterion its own name`];
      names.add(criterion.name);
      return criterionProblems(criterion, `${field}.expected`, patterns);
    }),
    ...(step.pinned ?? []).flatMap((pin, position) =>
      compilingProblems({ field: `pinned[${position}]`, kind: "glob", patterns }, () =>
        compilePin(inWorkspace(pin), patterns),
      ),
    ),
    ...(terms ? termProblems(step, terms) : []),
  ];
}

function termProblems({ specialist = DEFAULT_SPECIALIST, call, criteria }: Step, terms: StepTerms): string[] {
  const tools = Object.hasOwn(terms.executors, specialist) ? terms.executors[specialist] : undefined;
  if (!tools) {
    const known = Object.keys(terms.executors).join(", ");
    return [`specialist ${quote(specialist)} is not in the blueprint; use one of: ${known}`];
  }
  const forbidden = (field: string, tool: string) => {
    // This comes first, so that the blueprint's globs are never run on a long text.
    if (tool.length > MAX_TOOL_NAME_LENGTH)
      return [
        `${field} is ${quote(tool)}, and no tool's name has more than ${MAX_TOOL_NAME_LENGTH} characters`,
      ];
    return isAllowed(tool, tools)
      ? []
      : [`${field} is ${quote(tool)}, which the blueprint does not let this step use`];
  };
  return [
    ...(call ? forbidden("call.tool", call.tool) : []),
    ...criteria.flatMap((criterion, position) => {
      if (criterion.type === "tool_called")
        return forbidden(`criteria[${position}].expected`, criterion.expected);
      return criterion.type === "custom" && terms.checks_only
        ? [`criteria[${position}] is custom, and the blueprint judges by checks alone; use another type`]
        : [];
    }),
  ];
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

function pointerProblems(step: LinkedStep, graph: Graph, goal: PlanContext["goal"]): string[] {
  let ancestors: Set<string> | undefined;
  const unreachable = (field: string, pointer: string): string[] => {
    const [root, ...rest] = tokensOf(pointer);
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

function criterionProblems(criterion: Criterion, field: string, patterns: PatternPool): string[] {
  if (criterion.type === "json_schema")
    return compilingProblems({ field, kind: "JSON Schema", patterns }, () =>
      compileSchema(criterion.expected, patterns),
    );
  if (criterion.type !== "matches_regex") return [];
  const kind = "regular expression (RE2 syntax: no lookaround or backreferences)";
  return compilingProblems({ field, kind, patterns }, () => patterns.compile(criterion.expected));
}

function compilingProblems(
  { field, kind, patterns }: { field: string; kind: string; patterns: PatternPool },
  compile: () => void,
): string[] {
  // The plan has been refused for that already, and the rest is not worth reading.
  if (patterns.isFull) return [];
  try {
    compile();
    return [];
  } catch (error) {
    const cause = excerpt(messageOf(error), CAUSE_EXCERPT);
    return error instanceof OverLimitError
      ? [`${field} is too costly to check: ${cause}; simplify it`]
      : [`${field} is not a valid ${kind}: ${cause}`];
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
