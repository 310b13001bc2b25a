import {
  type Blueprint,
  DEFAULT_BLUEPRINT,
  DEFAULT_SPECIALIST,
  type ExecutorSettings,
  type Goal,
  Role,
  type ToolPolicy,
} from "@tercet/contracts";

export function hasPlanner({ planning, plan }: Blueprint): boolean {
  return planning ? planning === "model" : !plan;
}

/** The names of the blueprint's specialists, with the default specialist first. */
export function specialistsOf({ specialists }: Blueprint): string[] {
  return [DEFAULT_SPECIALIST, ...Object.keys(specialists)];
}

export function executorSettingsOf(
  { executor, specialists }: Blueprint,
  specialist = DEFAULT_SPECIALIST,
): ExecutorSettings {
  return { ...executor, ...(Object.hasOwn(specialists, specialist) && specialists[specialist]) };
}

export function toolPolicyOf(blueprint: Blueprint, specialist?: string): ToolPolicy {
  const lists = [blueprint.tools, executorSettingsOf(blueprint, specialist).tools];
  return { allowed: lists.filter((list) => list !== undefined), gated: blueprint.approvals.tools };
}

export function modelsOf(blueprint: Blueprint): string[] {
  const executors = specialistsOf(blueprint).map((name) => executorSettingsOf(blueprint, name));
  const choices = [
    ...Role.options.map((role) => blueprint[role]),
    ...executors.flatMap((executor) => [executor, executor.last_attempt ?? executor]),
  ];
  const { summary_model = blueprint.executor.model } = blueprint.context;
  return [...new Set([...choices.map(({ model }) => model), summary_model])];
}

export const blueprintNameOf = ({ blueprint }: Pick<Goal, "blueprint">) => blueprint ?? DEFAULT_BLUEPRINT;
