import { messageOf } from "@tercet/base";
import type { ModelChoice, Presence } from "@tercet/contracts";
import type { StackConfig } from "@tercet/local-stack";
import { Claude, NO_CREDENTIALS, SCHEMA_DROPPED_ADVICE, sendTrialRequest } from "@tercet/model";
import { describeModel, distinctModels, modelsOf, priceOf, providerOf } from "@tercet/run";
import type { Finding } from "./finding.ts";

/** Sends one tiny request to each model that a blueprint may call, at the provider that the blueprint names. */
export async function* fetchModelFindings(
  { providers, blueprints, prices }: StackConfig,
  workers: Presence[] = [],
): AsyncIterable<Finding> {
  const claude = new Claude(providers);
  const modelCallers = workers.filter(({ service }) => service !== "orchestrator");
  yield* checkWorkersCredentials(modelCallers);

  const choices = distinctModels([...blueprints.values()].flatMap(modelsOf));
  const usableProviders = new Set<string>();
  for (const provider of new Set(choices.map(providerOf))) {
    const lack = await claude.endpoints.probeForMissingSettings({ provider });
    if (!lack) usableProviders.add(provider);
    else if (modelCallers.length === 0)
      yield {
        check: "credentials",
        status: "problem",
        detail: `${lack}.`,
        fix: "The demo and runbooks work without a model.",
      };
    // On a lasting stack the workers need the credentials, and this shell does not.
    else if (modelCallers.every((worker) => worker.has_model_credentials))
      yield {
        check: "credentials",
        status: "warning",
        detail: `The workers have credentials. This shell has none for the provider ${provider}, so its models were not checked.`,
      };
  }

  const trials = choices
    .filter((choice) => usableProviders.has(providerOf(choice)))
    .map((choice) => tryModel(claude, choice));
  for (const trial of trials) yield await trial;

  const costLimited = [...blueprints.values()].filter(({ limits }) => limits.max_cost_usd !== null);
  for (const choice of distinctModels(costLimited.flatMap(modelsOf)))
    if (!priceOf(choice, prices))
      yield {
        check: "models",
        status: "problem",
        detail: `${describeModel(choice)} has no known price, so goals that use it under max_cost_usd are refused.`,
        fix: `Add it to the config: prices: { ${JSON.stringify(choice.model)}: { input: <USD per million>, output: <USD per million> } }`,
      };
}

function checkWorkersCredentials(modelCallers: Presence[]): Finding[] {
  const services = new Set(
    modelCallers.filter((worker) => !worker.has_model_credentials).map(({ service }) => service),
  );
  if (services.size === 0) return [];
  const detail = `${NO_CREDENTIALS} for: ${[...services].join(", ")}.`;
  return [
    {
      check: "credentials",
      status: "problem",
      detail,
      fix: "Until then, only runs that need no model will work.",
    },
  ];
}

async function tryModel(claude: Claude, choice: ModelChoice): Promise<Finding> {
  const name = describeModel(choice);
  try {
    const endpoint = await claude.endpoints.load(choice);
    const lifecycle = (await endpoint.fetchModelInfo(choice.model))?.lifecycle;
    const fix = "Choose a current model in the blueprint.";
    if (lifecycle === "retired")
      return { check: "models", status: "problem", detail: `${name} is retired.`, fix };

    const { fitsSchema } = await sendTrialRequest(claude, choice);
    const misfit = `${name} answers, but not in the form that it was given.`;
    if (fitsSchema === false)
      return endpoint.settings.structured_output === "native"
        ? { check: "models", status: "problem", detail: misfit, fix: SCHEMA_DROPPED_ADVICE }
        : { check: "models", status: "warning", detail: misfit, fix: "Runs may need a more capable model." };
    if (lifecycle === "deprecated")
      return { check: "models", status: "warning", detail: `${name} is deprecated.`, fix };
    if (fitsSchema)
      return { check: "models", status: "ok", detail: `${name} answers a request with a schema and a tool.` };
    return {
      check: "models",
      status: "warning",
      detail: `${name} accepts requests, but gave no final answer to check.`,
    };
  } catch (error) {
    return { check: "models", status: "problem", detail: `${name}: ${messageOf(error)}` };
  }
}
