import { mayAccess, ownershipOf, type Principal } from "@tercet/run";
import type { OrchestratorDeps } from "./goals.ts";

/** The runs as a key or a token may command them. A command to any other run is logged there as refused. */
export function runsOpenTo(principal: Principal, runs: OrchestratorDeps["runs"]): OrchestratorDeps["runs"] {
  if (principal.rules.length === 0) return runs;
  return {
    load: (runId) => runs.load(runId),
    async apply(runId, input) {
      const owned = (await runs.load(runId)) ?? (input.type === "start" ? input.start : undefined);
      if (!owned) return undefined;
      if (mayAccess(principal, ownershipOf(owned))) return runs.apply(runId, input);

      // A command starts a queued goal together with its own events. The goal is started without them.
      if (input.type === "start") {
        const hasCommand = input.initialEvents?.some((event) => "command_id" in event);
        return runs.apply(runId, hasCommand ? { ...input, initialEvents: [] } : input);
      }
      if (!("command" in input)) return runs.load(runId);
      const reason = `Run ${runId} is outside the blueprints and scopes that ${principal.name} may use.`;
      return runs.apply(runId, { type: "refuse", principal: principal.name, command: input.command, reason });
    },
  };
}
