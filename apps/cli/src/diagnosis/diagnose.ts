import { countWithNoun, type Environment, messageOf, valueAt } from "@tercet/base";
import {
  type Blueprint,
  type Catalogue,
  DEFAULT_BLUEPRINT,
  type Presence,
  Service,
  UNPIN_TOOL,
} from "@tercet/contracts";
import { type StackConfig, specialistsInBlueprints } from "@tercet/local-stack";
import { Claude, NO_CREDENTIALS } from "@tercet/model";
import { describeMissingExecutor, isWorkspaceTool, matchesTool, modelsOf, priceOf } from "@tercet/run";
import { HOW_TO_ADD_TOOLS, readStackConfig } from "../session/preflight.ts";
import type { Finding } from "./finding.ts";
import { fetchStackState, type StackState } from "./inspect-stack.ts";
import { type DiagnosisFlags, probeSandbox } from "./sandbox-findings.ts";
import { checkClocks, checkConfigsAgree } from "./worker-differences.ts";

/** Checks each thing that a run depends on, and goes on after a problem wherever possible. */
export async function* runDiagnosis(env: Environment, flags: DiagnosisFlags): AsyncIterable<Finding> {
  let stackConfig: StackConfig | undefined;
  try {
    stackConfig = readStackConfig(env);
    yield {
      check: "config",
      status: "ok",
      detail: stackConfig.config.path ?? "There is no tercet.yaml, so the defaults hold.",
    };
  } catch (error) {
    yield { check: "config", status: "problem", detail: messageOf(error) };
  }

  let stack: StackState = {};
  try {
    stack = await fetchStackState(env, () => stackConfig);
    const detail = stack.workers
      ? "JetStream answers."
      : "No stack is up. nats-server runs, so commands start their own.";
    const { storageProblem } = stack;
    yield { check: "bus", status: storageProblem ? "problem" : "ok", detail: storageProblem ?? detail };
  } catch (error) {
    yield { check: "bus", status: "problem", detail: messageOf(error) };
  }
  if (stack.workers) {
    // Workers cannot announce themselves on a bus that stores nothing, so advice to start more workers would
    // mislead.
    if (!stack.storageProblem) yield* checkWorkers(stack.workers);
    yield* checkConfigsAgree(stack.workers);
    yield* checkClocks(stack.workers, stack.clockSkewMs ?? 0);
  }
  if (stack.catalogue) yield* checkTools(stack.catalogue);
  if (stackConfig) yield* checkBlueprints(stackConfig, stack);
  if (stackConfig) yield* probeSandbox(env, flags);

  // A folder is tried with no model, so that it can be tried before there is an API key.
  if (flags.workspace !== undefined) return;
  const claude = new Claude();
  const hasCredentials = await claude.probeCredentials();
  yield checkCredentials(hasCredentials, stack.workers);
  if (hasCredentials && stackConfig) yield* fetchModelFindings(claude, stackConfig);
}

function checkWorkers(workers: Presence[]): Finding[] {
  return Service.options.map((service): Finding => {
    const count = workers.filter((worker) => worker.service === service).length;
    if (count > 0) return { check: "workers", status: "ok", detail: countWithNoun(count, service) };
    return {
      check: "workers",
      status: "problem",
      detail: `No ${service} is running.`,
      fix: `Start one with: tercet serve ${service}`,
    };
  });
}

function checkTools({ tools, problems, warnings }: Catalogue): Finding[] {
  const fix = "Mend it in the executor's config, and start the executor again.";
  const findings = problems.map((detail): Finding => ({ check: "tools", status: "problem", detail, fix }));
  findings.push(...warnings.map((detail): Finding => ({ check: "tools", status: "warning", detail })));
  const served = tools.filter(({ name }) => !isWorkspaceTool(name)).length;
  if (served > 0) findings.push({ check: "tools", status: "ok", detail: countWithNoun(served, "tool") });
  else if (problems.length === 0)
    findings.push({ check: "tools", status: "warning", detail: HOW_TO_ADD_TOOLS });

  const gatedTools = tools
    .filter(({ name, approval }) => approval !== "never" && name !== UNPIN_TOOL)
    .map(({ name }) => name);
  if (gatedTools.length === 0) return findings;
  return [
    ...findings,
    { check: "tools", status: "ok", detail: `These ask a person first: ${gatedTools.join(", ")}` },
  ];
}

/**
 * Without this check, a misspelt name in a blueprint would silently withhold a tool, or let a tool run
 * without approval.
 */
function* checkBlueprints(
  { blueprints: offered, config }: StackConfig,
  { workers, catalogues = {} }: StackState,
): Iterable<Finding> {
  // The shipped blueprints are offered unasked, and name tools and specialists that few deployments have.
  const blueprints = new Map(
    [...offered].filter(
      ([name]) => name === DEFAULT_BLUEPRINT || valueAt(config.sections.blueprints, [name]) !== undefined,
    ),
  );
  const served = workers?.flatMap(({ specialists = [] }) => specialists);
  for (const name of specialistsInBlueprints(blueprints)) {
    if (served?.length && !served.includes(name))
      yield { check: "workers", status: "problem", detail: describeMissingExecutor(name) };
  }
  const tools = Object.values(catalogues).flatMap((catalogue) => catalogue.tools.map(({ name }) => name));
  for (const [name, blueprint] of tools.length > 0 ? blueprints : []) {
    for (const pattern of toolPatternsIn(blueprint)) {
      if (isWorkspaceTool(pattern) || tools.some((tool) => matchesTool(pattern, tool))) continue;
      const detail = `Blueprint ${name} names ${pattern}, which matches no tool.`;
      yield { check: "blueprints", status: "warning", detail, fix: "To see the tools' names: tercet tools" };
    }
  }
}

function toolPatternsIn({ tools, approvals, executor, specialists }: Blueprint): Set<string> {
  const lists = [
    tools,
    approvals.tools,
    ...[executor, ...Object.values(specialists)].map((executorSettings) => executorSettings.tools),
  ];
  return new Set(lists.flatMap((patterns = []) => patterns.map((pattern) => pattern.replace(/^!/, ""))));
}

/** On a lasting stack the workers need model credentials, and this shell does not. */
function checkCredentials(hasCredentialsHere: boolean, workers: Presence[] = []): Finding {
  const modelCallers = workers.filter(({ service }) => service !== "orchestrator");
  const servicesWithoutCredentials = new Set(
    modelCallers.filter((worker) => !worker.has_model_credentials).map(({ service }) => service),
  );
  if (servicesWithoutCredentials.size > 0) {
    const detail = `${NO_CREDENTIALS} for: ${[...servicesWithoutCredentials].join(", ")}.`;
    return {
      check: "credentials",
      status: "problem",
      detail,
      fix: "Until then, only runs that need no model will work.",
    };
  }
  if (hasCredentialsHere)
    return { check: "credentials", status: "ok", detail: "Claude credentials are set." };
  if (modelCallers.length > 0) {
    return {
      check: "credentials",
      status: "warning",
      detail: "The workers have credentials. This shell has none, so the models were not checked.",
    };
  }
  return {
    check: "credentials",
    status: "problem",
    detail: `${NO_CREDENTIALS}.`,
    fix: "The demo and runbooks work without one.",
  };
}

async function* fetchModelFindings(
  claude: Claude,
  { blueprints, prices }: StackConfig,
): AsyncIterable<Finding> {
  const models = [...blueprints.values()].flatMap(modelsOf);
  const modelsUnderCostLimit = [...blueprints.values()]
    .filter(({ limits }) => limits.max_cost_usd !== null)
    .flatMap(modelsOf);
  const fix = "Choose a current model in the blueprint.";
  for (const model of new Set(models)) {
    try {
      const lifecycle = await claude.fetchLifecycle(model);
      const detail = `${model} is ${lifecycle}.`;
      if (lifecycle !== "active")
        yield { check: "models", status: lifecycle === "retired" ? "problem" : "warning", detail, fix };
      else if (priceOf(model, prices) || !modelsUnderCostLimit.includes(model))
        yield { check: "models", status: "ok", detail };
      else
        yield {
          check: "models",
          status: "problem",
          detail: `${model} has no known price, so goals that use it under max_cost_usd are refused.`,
          fix: `Add it to the config: prices: { ${model}: { input: <USD per million>, output: <USD per million> } }`,
        };
    } catch (error) {
      yield { check: "models", status: "problem", detail: `${model}: ${messageOf(error)}` };
    }
  }
}
