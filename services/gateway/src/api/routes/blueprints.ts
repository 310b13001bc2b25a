import { listWorkers } from "@tercet/bus";
import { DEFAULT_BLUEPRINT } from "@tercet/contracts";
import { defineRoute } from "../define-route.ts";
import { jsonResponse } from "../named-schemas.ts";
import { BlueprintList } from "../schemas.ts";

export const listBlueprintsRoute = defineRoute(
  "read",
  {
    operationId: "listBlueprints",
    method: "get",
    path: "/blueprints",
    summary: "List the blueprints that the token may use, as the orchestrators that are up announce them",
    responses: { 200: jsonResponse("The blueprints.", BlueprintList) },
  },
  async (context) => {
    const { rules } = context.var.caller;
    const workers = await listWorkers(context.var.deps.requireCache().bus);
    const inputs = new Map(workers.flatMap(({ blueprint_inputs = {} }) => Object.entries(blueprint_inputs)));
    const names = new Set([
      DEFAULT_BLUEPRINT,
      ...[...workers, ...rules].flatMap(({ blueprints = [] }) => blueprints),
    ]);
    const blueprints = [...names]
      .filter((name) => rules.every((rule) => rule.blueprints?.includes(name) ?? true))
      .map((name) => ({ name, input: inputs.get(name) ?? null }));
    return context.json({ blueprints }, 200);
  },
);
