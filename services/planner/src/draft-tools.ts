import { quote } from "@tercet/base";
import { type Plan, type PlanTask, SHELL_TOOL, type Tool } from "@tercet/contracts";
import { finalStepsOf, isAllowedByWrites, isWorkspaceTool, matchesTool, specialistOf } from "@tercet/run";
import type * as z from "zod";
import type { CataloguesBySpecialist } from "./catalogues.ts";
import type { DraftStep } from "./draft-schema.ts";

export function findToolProblems(
  { specialist, must_act, criteria }: z.infer<typeof DraftStep>,
  catalogues: CataloguesBySpecialist,
): string[] {
  const tools = catalogues.get(specialist)?.tools ?? [];
  const where = catalogues.size > 1 ? `among the tools of ${specialist}` : "in the catalogue";
  const requiredTools = criteria.filter(({ type }) => type === "tool_called").map(({ expected }) => expected);
  const hasTool = (tool: string) => tools.some(({ name }) => name === tool);
  const hasCriterion = (kind: string) => criteria.some(({ type }) => type === kind);
  if (hasCriterion("command") && !hasTool(SHELL_TOOL))
    return [`has a command criterion, which needs ${SHELL_TOOL} ${where}`];
  if (hasCriterion("file_exists") && !tools.some(({ name }) => isWorkspaceTool(name)))
    return ["has a file_exists criterion, but there is no workspace"];
  if (must_act && requiredTools.length === 0 && !hasCriterion("command") && !hasCriterion("file_exists"))
    return ["must act, so it needs a tool_called criterion"];
  return requiredTools
    .filter((name) => !hasTool(name))
    .map((name) => `requires ${quote(name)}, which is not ${where}; use a tool's exact name`);
}

/** Otherwise all the work would be done before the last step turned out to be impossible. */
export function findLastStepToolProblems(
  plan: Plan,
  { terms }: PlanTask,
  catalogues: CataloguesBySpecialist,
): string[] {
  if (!terms.last_step) return [];
  const { specialist, required_tools } = terms.last_step;
  const last = finalStepsOf(plan).find((step) => specialistOf(step) === specialist);
  return required_tools.flatMap((name) => {
    const tool = catalogues.get(specialist)?.tools.find((candidate) => candidate.name === name);
    if (!tool)
      return [
        `the last step must call ${quote(name)}, which ${specialist} lacks; give no steps, and say so in question`,
      ];
    return !last || isAllowedByWrites(tool, last.writes)
      ? []
      : [`the last step must call ${quote(name)}; add it to the writes of ${quote(last.id)}`];
  });
}

/** A mistake in `writes` or `tools` would keep a tool from the step, and would show only once the step runs. */
export function findToolListProblems(
  { specialist, writes, tools: offered = [], criteria }: z.infer<typeof DraftStep>,
  catalogues: CataloguesBySpecialist,
): string[] {
  const tools = catalogues.get(specialist)?.tools ?? [];
  const findUnknown = (field: string, patterns: string[]) =>
    patterns
      .filter((pattern) => !/^(!|\*$)/.test(pattern) && !tools.some(({ name }) => matchesTool(pattern, name)))
      .map((pattern) => `has ${quote(pattern)} in ${field}, which matches none of its tools`);
  const isRequired = ({ name }: Tool) =>
    offered.includes(name) ||
    criteria.some(({ type, expected }) => type === "tool_called" && expected === name);
  const missing = tools.filter((tool) => isRequired(tool) && !isAllowedByWrites(tool, writes));
  return [
    ...findUnknown("writes", writes),
    ...findUnknown("tools", offered),
    ...missing.map(({ name }) => `requires ${quote(name)}, which changes things; add it to writes`),
  ];
}
