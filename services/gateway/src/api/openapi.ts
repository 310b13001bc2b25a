import {
  Attempt,
  Criterion,
  Goal,
  InboxItem,
  JournalEntry,
  Plan,
  RequestView,
  Result,
  RunEvent,
  RunSummary,
  Step,
  StepView,
  Usage,
  Verdict,
} from "@tercet/contracts";
import { jsonSchemaOptions } from "@tercet/runtime";
import * as z from "zod";
import { Failure } from "../failures.ts";
import type { Route } from "./route.ts";
import { ROUTES } from "./routes.ts";
import { QueuedRun, ShownRun } from "./runs.ts";

/** Those that generated clients should have a type for. */
const NAMED = {
  Attempt,
  Criterion,
  Failure,
  Goal,
  InboxItem,
  JournalEntry,
  Plan,
  QueuedRun,
  Request: RequestView,
  Result,
  Run: ShownRun,
  RunEvent,
  RunSummary,
  Step,
  StepView,
  Usage,
  Verdict,
};

const uri = (id: string) => `#/components/schemas/${id}`;

export function openApi() {
  const registry = z.registry<{ id: string }>();
  const refer = (schema: z.ZodType, id: string) => {
    if (!registry.has(schema)) registry.add(schema, { id });
    return { schema: { $ref: uri(registry.get(schema)?.id ?? id) } };
  };
  for (const [id, schema] of Object.entries(NAMED)) refer(schema, id);

  function operationOf(operationId: string, { summary, role, body, replies, streams, ...route }: Route) {
    const json = (schema: z.ZodType, id: string) => ({ "application/json": refer(schema, id) });
    const responses = Object.entries(replies).map(([status, { means, body }]) => {
      const id = `${operationId}Reply`;
      return [
        status,
        { description: means, content: streams ? { "text/event-stream": refer(body, id) } : json(body, id) },
      ];
    });
    const failure = (description: string) => ({ description, content: json(Failure, "Failure") });
    return {
      operationId,
      summary,
      description: `Needs the role ${role}.`,
      parameters: parametersOf(route),
      requestBody: body && { required: true, content: json(body, `${operationId}Body`) },
      responses: {
        ...Object.fromEntries(responses),
        "4XX": failure("The request is wrong, or not allowed."),
        503: failure("The bus cannot be reached, or is full."),
      },
    };
  }

  const paths: Record<string, Record<string, unknown>> = {};
  for (const [name, route] of Object.entries(ROUTES)) {
    const path = `/api${route.path.replace(/:(\w+)/g, "{$1}")}`;
    paths[path] = { ...paths[path], [route.method]: operationOf(name, route) };
  }
  const { schemas } = z.toJSONSchema(registry, { ...jsonSchemaOptions({ isMessage: false }), uri });
  return {
    openapi: "3.1.0",
    info: { title: "Tercet", version: "1" },
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      schemas: Object.fromEntries(
        Object.entries(schemas).map(([id, { $id, $schema, ...schema }]) => [id, schema]),
      ),
    },
  };
}

function parametersOf({ params, query, headers = {} }: Pick<Route, "params" | "query" | "headers">) {
  const fieldsOf = (where: string, object: z.ZodObject | undefined) =>
    Object.entries(
      object ? (z.toJSONSchema(object, jsonSchemaOptions({ isMessage: false })).properties ?? {}) : {},
    ).map(([name, schema]) => ({ name, in: where, required: where === "path", schema }));
  return [
    ...fieldsOf("path", params),
    ...fieldsOf("query", query),
    ...Object.entries(headers).map(([name, description]) => ({
      name,
      in: "header",
      description,
      schema: { type: "string" },
    })),
  ];
}
