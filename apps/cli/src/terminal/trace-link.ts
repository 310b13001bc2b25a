import type { Environment } from "@tercet/base";
import { ignoreBusError } from "@tercet/bus";
import type { Client } from "@tercet/client";
import type { RunView } from "@tercet/contracts";
import { describeTraceExportFailures } from "@tercet/run";
import { traceUrl } from "@tercet/runtime";
import { printWarning } from "./output.ts";
import { safeLine } from "./style.ts";

const linkTo = (run: RunView, env: Environment) =>
  run.trace_sampled ? traceUrl(run.trace_id, env) : undefined;

export function formatTraceLine(run: RunView, env: Environment): string {
  const url = linkTo(run, env);
  return url ? `Trace: ${url}` : `Trace id: ${run.trace_id}${run.trace_sampled ? "" : " (not sampled)"}`;
}

/** Why the link that is printed for this run may lead to nothing. */
export async function fetchTraceWarnings(run: RunView, client: Client): Promise<string[]> {
  if (!linkTo(run, process.env)) return [];
  const fleet = await client.fleet().catch(ignoreBusError);
  return describeTraceExportFailures(fleet?.workers ?? []).map(safeLine);
}

/** For a command that may have started its own services. Those give the warning themselves, as they stop. */
export async function printTraceWarnings(
  run: RunView | undefined,
  { client, isTemporary }: { client: Client; isTemporary: boolean },
): Promise<void> {
  if (!run || isTemporary) return;
  for (const warning of await fetchTraceWarnings(run, client)) printWarning(warning);
}
