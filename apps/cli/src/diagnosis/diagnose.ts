import { countWithNoun, type Environment, messageOf } from "@tercet/base";
import { namesBlueprint } from "@tercet/config";
import {
  type Blueprint,
  type Catalogue,
  DEFAULT_BLUEPRINT,
  type Presence,
  Service,
  UNPIN_TOOL,
} from "@tercet/contracts";
import { type StackConfig, specialistsInBlueprints } from "@tercet/local-stack";
import { describeMissingExecutor, isWorkspaceTool, matchesTool } from "@tercet/run";
import { HOW_TO_ADD_TOOLS, readStackConfig } from "../session/preflight.ts";
import { findCatalogueSizeWarnings } from "./catalogue-size.ts";
import type { Finding } from "./finding.ts";
import { fetchStackState, type StackState } from "./inspect-stack.ts";
import { fetchModelFindings } from "./model-findings.ts";
import { type DiagnosisFlags, probeSandbox } from "./sandbox-findings.ts";
import { checkTriggers } from "./trigger-findings.ts";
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
    yield* checkTriggers(stack.workers);
    yield* checkClocks(stack.workers, stack.clockSkewMs ?? 0);
  }
  if (stack.catalogue) yield* checkTools(stack.catalogue);
  if (stackConfig) yield* checkBlueprints(stackConfig, stack);
  if (stackConfig) yield* probeSandbox(env, flags);

  // A folder is tried with no model, so that it can be tried before there is an API key.
  if (stackConfig && flags.workspace === undefined) yield* fetchModelFindings(stackConfig, stack.workers);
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
  // A refusal comes with advice of its own, and a new login needs no restart.
  const fixFor = (problem: string) =>
    / answered 40[13]\b/.test(problem)
      ? undefined
      : "Mend it in the executor's config, and start the executor again.";
  const findings = problems.map(
    (detail): Finding => ({ check: "tools", status: "problem", detail, fix: fixFor(detail) }),
  );
  for (const detail of [...warnings, ...findCatalogueSizeWarnings(tools)])
    findings.push({ check: "tools", status: "warning", detail });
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
    [...offered].filter(([name]) => name === DEFAULT_BLUEPRINT || namesBlueprint(config, name)),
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
