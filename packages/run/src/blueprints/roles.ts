import {
  type Blueprint,
  DEFAULT_BLUEPRINT,
  DEFAULT_SPECIALIST,
  type ExecutorSettings,
  type Goal,
  type ModelChoice,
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
  return {
    allowed: lists.filter((list) => list !== undefined),
    gated: blueprint.approvals.tools,
    browser: blueprint.workspace.browser,
  };
}

const DEFAULT_PROVIDER = "default";

export const providerOf = ({ provider }: Pick<ModelChoice, "provider">) => provider ?? DEFAULT_PROVIDER;

export const describeModel = ({ model, provider }: ModelChoice) =>
  provider ? `${model} at ${provider}` : model;

/** A role's settings without its instructions and tools. */
export function modelChoiceOf({ model, effort, provider, max_output_tokens }: ModelChoice): ModelChoice {
  return { model, effort, provider, max_output_tokens };
}

/** The provider is kept unless another is named, so that a step's data never goes elsewhere unasked. */
export function modelForLastAttempt(executor: ExecutorSettings): ModelChoice {
  return modelChoiceOf({ provider: executor.provider, ...(executor.last_attempt ?? executor) });
}

/**
 * For a summary or a lesson, which needs little thought. A gateway may refuse `effort` for a model that is not Claude, so
 * such a model gets one only if its role has one.
 */
export function withLowEffort({ model, provider, effort }: ModelChoice): ModelChoice {
  return { model, provider, effort: effort || model.includes("claude-") ? "low" : undefined };
}

/** A summary holds the step's data, so it is written at the provider of the model whose turns it replaces. */
export function modelForSummary(choice: ModelChoice, { summary_model }: Blueprint["context"]): ModelChoice {
  return withLowEffort(summary_model ? { model: summary_model, provider: choice.provider } : choice);
}

/** Each pair of a provider and a model that a run of this blueprint may call, once. */
export function modelsOf(blueprint: Blueprint): ModelChoice[] {
  const executors = specialistsOf(blueprint)
    .map((name) => executorSettingsOf(blueprint, name))
    .flatMap((executor) => [executor, modelForLastAttempt(executor)]);
  const hasCriticModel = blueprint.judging === "model" || blueprint.final_review || blueprint.memory.lessons;
  return distinctModels([
    ...(hasPlanner(blueprint) ? [blueprint.planner] : []),
    ...(hasCriticModel ? [blueprint.critic] : []),
    ...executors,
    ...executors.map((executor) => modelForSummary(executor, blueprint.context)),
  ]);
}

export function distinctModels(choices: ModelChoice[]): ModelChoice[] {
  const keys = choices.map((choice) => `${providerOf(choice)}/${choice.model}`);
  return choices.filter((_choice, index) => keys.indexOf(keys[index] ?? "") === index).map(modelChoiceOf);
}

export const blueprintNameOf = ({ blueprint }: Pick<Goal, "blueprint">) => blueprint ?? DEFAULT_BLUEPRINT;
