import {
  excerpt,
  type Json,
  type JsonObject,
  messageOf,
  pointerTokensOf,
  quote,
  referencesIn,
  valueAt,
} from "@tercet/base";
import {
  type Criterion,
  DEFAULT_SPECIALIST,
  type LinkedStep,
  MAX_STEPS_AND_ITEMS,
  MAX_TOOL_NAME_LENGTH,
  normalizeWorkspacePath,
  type Plan,
  Pointer,
  type Step,
  type StepPolicy,
  type ToolPolicy,
} from "@tercet/contracts";
import { compileGlob, compilePin, compileSchema, OverLimitError, PatternPool } from "@tercet/matching";
import { isToolAllowed } from "../blueprints/tool-access.ts";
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

const CAUSE_EXCERPT = 500;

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

/** What is wrong with a step whatever the plan around it. The steps of one plan share their `patterns`. */
export function findStepProblems(
  step: Step,
  policy: StepPolicy | undefined,
  patterns = new PatternPool(),
): string[] {
  if (step.wait) return [...findWaitProblems(step), ...(policy ? findPolicyProblems(step, policy) : [])];
  if (step.criteria.length === 0)
    return ["criteria needs at least one criterion, such as { name: answered, type: output_exists }"];
  return [
    ...findCriteriaProblems({ field: "criteria", criteria: step.criteria }, patterns),
    ...(step.pinned ?? []).flatMap((pin, position) =>
      findCompileProblems({ field: `pinned[${position}]`, kind: "glob", patterns }, () =>
        compilePin(normalizeWorkspacePath(pin), patterns),
      ),
    ),
    ...(["writes", "tools"] as const).flatMap((field) =>
      (step[field] ?? []).flatMap((glob, position) =>
        /[*?{]/.test(glob)
          ? findCompileProblems({ field: `${field}[${position}]`, kind: "glob", patterns }, () =>
              compileGlob(glob.replace(/^!/, ""), patterns),
            )
          : [],
      ),
    ),
    ...(policy ? findPolicyProblems(step, policy) : []),
  ];
}

const FIELDS_OF_WORK = [
  "call",
  "for_each",
  "inputs",
  "done_when",
  "criteria",
  "pinned",
  "writes",
  "tools",
  "keeps_changes_of",
  "specialist",
] as const;

function findWaitProblems(step: Step): string[] {
  return FIELDS_OF_WORK.filter((field) =>
    Array.isArray(step[field]) ? step[field].length > 0 : step[field] !== undefined,
  ).map(
    (field) =>
      `${field} cannot stand beside wait, which does no work; put it in a step that follows the wait`,
  );
}

/** What is wrong with a goal's or a blueprint's `checks`. */
export function findChecksProblems(checks: Criterion[] = [], policy?: StepPolicy): string[] {
  const list: CriteriaList = { field: "checks", criteria: checks };
  const tools = Object.values(policy?.executors ?? {});
  return [
    ...findCriteriaProblems(list, new PatternPool()),
    ...(policy ? findDisallowedCriteria(list, { tools, checks_only: policy.checks_only }) : []),
  ];
}

/** What is wrong with a goal's or a blueprint's `output`. */
export function findOutputProblems(output: JsonObject | undefined): string[] {
  if (!output) return [];
  const patterns = new PatternPool();
  return findCompileProblems({ field: "output", kind: "JSON Schema", patterns }, () =>
    compileSchema(output, patterns),
  );
}

interface CriteriaList {
  field: "criteria" | "checks";
  criteria: Criterion[];
}

function findCriteriaProblems({ field, criteria }: CriteriaList, patterns: PatternPool): string[] {
  const names = new Set<string>();
  return criteria.flatMap((criterion, position) => {
    const place = `${field}[${position}]`;
    if (names.has(criterion.name))
      return [`${place}.name ${quote(criterion.name)} is a duplicate; give each criterion its own name`];
    names.add(criterion.name);
    return findCriterionProblems(criterion, `${place}.expected`, patterns);
  });
}

function findPolicyProblems(
  { specialist = DEFAULT_SPECIALIST, call, criteria, then_plan }: Step,
  { executors, checks_only, then_plan_obstacle }: StepPolicy,
): string[] {
  const tools = Object.hasOwn(executors, specialist) ? executors[specialist] : undefined;
  if (!tools) {
    const known = Object.keys(executors).join(", ");
    return [`specialist ${quote(specialist)} is not in the blueprint; use one of: ${known}`];
  }
  return [
    ...(call ? findDisallowedTool("call.tool", call.tool, [tools]) : []),
    ...findDisallowedCriteria({ field: "criteria", criteria }, { tools: [tools], checks_only }),
    ...(then_plan && then_plan_obstacle ? [`then_plan cannot be used, because ${then_plan_obstacle}`] : []),
  ];
}

function findDisallowedCriteria(
  { field, criteria }: CriteriaList,
  { tools, checks_only }: { tools: ToolPolicy[]; checks_only: boolean },
): string[] {
  return criteria.flatMap((criterion, position) => {
    if (criterion.type === "tool_called")
      return findDisallowedTool(`${field}[${position}].expected`, criterion.expected, tools);
    return criterion.type === "custom" && checks_only
      ? [`${field}[${position}] is custom, and the blueprint judges by checks alone; use another type`]
      : [];
  });
}

function findDisallowedTool(field: string, tool: string, policies: ToolPolicy[]): string[] {
  // This comes first, so that the blueprint's globs are never run on a long text.
  if (tool.length > MAX_TOOL_NAME_LENGTH)
    return [
      `${field} is ${quote(tool)}, and no tool's name has more than ${MAX_TOOL_NAME_LENGTH} characters`,
    ];
  const user = field.startsWith("checks") ? "any step" : "this step";
  return policies.some((policy) => isToolAllowed(tool, policy))
    ? []
    : [`${field} is ${quote(tool)}, which the blueprint does not let ${user} use`];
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

function findCriterionProblems(criterion: Criterion, field: string, patterns: PatternPool): string[] {
  if (criterion.type === "json_schema")
    return findCompileProblems({ field, kind: "JSON Schema", patterns }, () =>
      compileSchema(criterion.expected, patterns),
    );
  if (criterion.type !== "matches_regex") return [];
  const kind = "regular expression (RE2 syntax: no lookaround or backreferences)";
  return findCompileProblems({ field, kind, patterns }, () => patterns.compile(criterion.expected));
}

function findCompileProblems(
  { field, kind, patterns }: { field: string; kind: string; patterns: PatternPool },
  compile: () => void,
): string[] {
  // The plan's patterns are already over their shared limit, and an earlier problem says so.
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
