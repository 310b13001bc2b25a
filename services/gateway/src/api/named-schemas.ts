// The OpenAPI document gives the schema of each body once, under a name, and routes refer to it by that name.
//
// Zod's own converter writes these schemas, as it writes the files in `schemas/`. The converter inside
// @hono/zod-openapi throws on `Json`, which is a `z.custom`, and cannot name a schema that is nested in a contract.

import type { OpenAPIHono } from "@hono/zod-openapi";
import { jsonSchemaOptions } from "@tercet/base";
import {
  Attempt,
  Criterion,
  Erasure,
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
import * as z from "zod";
import { Caller } from "../access/authenticate.ts";
import { ErrorBody } from "../http-errors.ts";
import {
  AnswerBody,
  AttemptWork,
  BlueprintList,
  CancelBody,
  CommandOutcome,
  CommandState,
  DeadLetterPage,
  DescribedLogEntry,
  Fleet,
  LabelBody,
  OutputReply,
  QueuedRun,
  RequestPage,
  RequestState,
  RetryBody,
  RunDetails,
  RunDiff,
  RunList,
  SignalBody,
  StagePage,
  StatsReply,
  TellBody,
  TextPage,
} from "./schemas.ts";

/** Clients that are generated from the document name their types after these keys, so the keys are public. */
const SCHEMA_BY_NAME = {
  Attempt,
  Criterion,
  Erasure,
  Failure: ErrorBody,
  Goal,
  InboxItem,
  JournalEntry,
  Plan,
  QueuedRun,
  Request: RequestView,
  Result,
  Run: RunDetails,
  RunEvent,
  RunSummary,
  Step,
  StepView,
  Usage,
  Verdict,
  listRunsReply: RunList,
  followRunReply: DescribedLogEntry,
  readJournalReply: StagePage,
  readOutputReply: OutputReply,
  readAttemptReply: AttemptWork,
  cancelRunReply: CommandOutcome,
  cancelRunBody: CancelBody,
  readCommandReply: CommandState,
  retryRunBody: RetryBody,
  labelVerdictBody: LabelBody,
  readDiffReply: RunDiff,
  readRequestReply: RequestState,
  listBlueprintsReply: BlueprintList,
  TextPage,
  tellRunBody: TellBody,
  signalRunBody: SignalBody,
  listRequestsReply: RequestPage,
  answerRequestBody: AnswerBody,
  readWorkersReply: Fleet,
  listDeadLettersReply: DeadLetterPage,
  readStatsReply: StatsReply,
  readCallerReply: Caller,
};

const uriOf = (name: string) => `#/components/schemas/${name}`;

export function referenceTo(schema: z.ZodType): { $ref: string } {
  const [name] = Object.entries(SCHEMA_BY_NAME).find(([, named]) => named === schema) ?? [];
  if (!name) throw new Error("A route uses a schema that has no name. Add the schema to SCHEMA_BY_NAME.");
  return { $ref: uriOf(name) };
}

/** Describes one of a route's responses. The compiler checks that the route's handler returns a body of this schema. */
export function jsonResponse<Body>(description: string, schema: z.ZodType<Body>) {
  // The library takes the body's type from this stand-in, and writes only its `$ref` into the document.
  const standIn: z.ZodType<Body> = z.any().meta(referenceTo(schema));
  return { description, content: { "application/json": { schema: standIn } } };
}

export function registerNamedSchemas(openAPIRegistry: OpenAPIHono["openAPIRegistry"]): void {
  const registry = z.registry<{ id: string }>();
  for (const [id, schema] of Object.entries(SCHEMA_BY_NAME)) registry.add(schema, { id });
  const { schemas } = z.toJSONSchema(registry, { ...jsonSchemaOptions({ isMessage: false }), uri: uriOf });
  for (const [name, { $id, $schema, ...schema }] of Object.entries(schemas)) {
    // Zod and the library each have their own type for a JSON Schema, and the two types do not match.
    const component: object = schema;
    openAPIRegistry.registerComponent("schemas", name, component);
  }
}
