import { excerpt, type JsonObject, messageOf, quote } from "@tercet/base";
import {
  type Criterion,
  DEFAULT_SPECIALIST,
  MAX_TOOL_NAME_LENGTH,
  normalizeWorkspacePath,
  type Step,
  type StepPolicy,
  type ToolPolicy,
} from "@tercet/contracts";
import { compileGlob, compilePin, compileSchema, OverLimitError, PatternPool } from "@tercet/matching";
import { isToolAllowed } from "../blueprints/tool-access.ts";

const CAUSE_EXCERPT = 500;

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
