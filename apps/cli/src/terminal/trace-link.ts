import type { Environment } from "@tercet/base";
import { traceUrl } from "@tercet/runtime";

export function formatTraceLine(traceId: string, env: Environment): string {
  const url = traceUrl(traceId, env);
  return url ? `Trace: ${url}` : `Trace id: ${traceId}`;
}
