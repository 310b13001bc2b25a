import { isJsonObject, type Json, type JsonObject, jsonSchemaOptions } from "@tercet/base";
import {
  AccessRule,
  Answer,
  Approval,
  Blueprint,
  Cancel,
  Catalogue,
  Command,
  CommandReply,
  CriticTask,
  DeadLetter,
  DueTime,
  Duration,
  EraseCommand,
  Erasure,
  ExecutorTask,
  FireCommand,
  Goal,
  HandlingNote,
  HealthSample,
  IndexRow,
  JournalEntry,
  JournalPage,
  LabelCommand,
  LearningMessage,
  LessonTask,
  LogEntry,
  MemoryEntry,
  Name,
  PlanTask,
  Presence,
  Prices,
  QueuedMarker,
  Report,
  RequestRaisedPayload,
  ResultsQuery,
  Retry,
  RunEndedPayload,
  RunLine,
  RunResult,
  ScheduleRecord,
  ScopePattern,
  Signal,
  Spending,
  StepCommand,
  StopMarker,
  StoredPrompt,
  Tell,
  Text,
  TickCommand,
  ToolLogin,
  TriggerEvent,
  WebhookNotice,
  WriteClaim,
} from "@tercet/contracts";
import * as z from "zod";
import { Extends, REPLACED_WHOLE } from "../../packages/config/src/blueprints/load-blueprints.ts";
import type { ConfigSections } from "../../packages/config/src/config-file.ts";
import { schedulesSchema } from "../../packages/config/src/schedules/schedule-config.ts";
import { providerSchema } from "../../packages/config/src/sections/provider-config.ts";
import { ScopeLimits } from "../../packages/config/src/sections/sharing-config.ts";
import { httpServerSchema, stdioServerSchema } from "../../packages/config/src/sections/tool-config.ts";
import { toolRuleSchema } from "../../packages/config/src/sections/tool-rules.ts";
import { Triggers } from "../../packages/config/src/sections/trigger-config.ts";
import { webhookSchema } from "../../packages/config/src/sections/webhook-config.ts";
import { workspaceSchema } from "../../packages/config/src/sections/workspace-config.ts";
import { CLIENT_ENTRY_KEYS, CLIENT_OAUTH_KEYS } from "../../packages/config/src/servers/client-entries.ts";
import { McpFiles } from "../../packages/config/src/servers/server-entries.ts";

/** By their subjects, less the namespace and the names in them. */
const MESSAGES = {
  "commands.answer": Answer,
  "commands.tell": Tell,
  "commands.signal": Signal,
  "commands.cancel": Cancel,
  "commands.hold": Command,
  "commands.retry": Retry,
  "commands.step": StepCommand,
  "commands.label": LabelCommand,
  "commands.erase": EraseCommand,
  "commands.fire": FireCommand,
  "commands.results": ResultsQuery,
  "commands.tick": TickCommand,
  "tasks.plan": PlanTask,
  "tasks.execute": ExecutorTask,
  "tasks.critique": CriticTask,
  "tasks.lessons": LessonTask,
  reports: Report,
  handover: Report,
  learning: LearningMessage,
  memory: MemoryEntry,
  health: HealthSample,
  handling: HandlingNote,
  events: LogEntry,
  journal: JournalPage.extend({ entries: z.array(z.union([...JournalEntry.options, StoredPrompt])) }),
  claims: WriteClaim,
  stop: StopMarker,
  due: DueTime,
  requests: z.object({}),
  waits: z.object({}),
  queued: QueuedMarker,
  working: RunLine,
  spending: Spending,
  erasures: Erasure,
  index: IndexRow,
  results: RunResult,
  replies: CommandReply,
  triggers: TriggerEvent,
  schedules: ScheduleRecord,
  notices: WebhookNotice,
  dead: DeadLetter,
  catalogue: Catalogue,
  logins: ToolLogin,
  presence: Presence,
};

const [stdioServer, httpServer] = [stdioServerSchema({}, "."), httpServerSchema({})];
const anyValuesOf = (keys: string[]) => Object.fromEntries(keys.map((key) => [key, z.unknown().optional()]));
const CLIENT_FIELDS = anyValuesOf(CLIENT_ENTRY_KEYS);
const Word = z.union([z.string(), z.number(), z.boolean()]);

const CONFIG_PARTS: Record<keyof z.infer<typeof ConfigSections>, z.ZodType> = {
  mcpServers: z
    .record(
      Text,
      z.union([
        stdioServer.extend({
          ...CLIENT_FIELDS,
          args: z.array(Word).optional(),
          env: z.record(Text, Word.nullable()).optional(),
        }),
        httpServer.extend({
          ...CLIENT_FIELDS,
          type: z.enum([...httpServer.shape.type.unwrap().options, "streamableHttp"]).optional(),
          oauth: z
            .union([
              httpServer.shape.oauth,
              z.strictObject(anyValuesOf([...CLIENT_OAUTH_KEYS.keys(), "scopes"])),
            ])
            .optional(),
        }),
        z.strictObject({ ...CLIENT_FIELDS, transport: z.looseObject({}), disabled: z.boolean().optional() }),
        httpServer
          .pick({ disabled: true, not_secret: true, oauth: true })
          .describe("Changes a server of mcpFiles."),
      ]),
    )
    .describe("The servers whose tools the executor has."),
  mcpFiles: McpFiles.describe("Other clients' files, whose servers the executor has too."),
  providers: z.record(Name, providerSchema()).describe("Where the models are called."),
  tools: z.record(Text, toolRuleSchema(Approval)).describe("Rules for tools, by name or glob."),
  workspace: workspaceSchema({}, ".").describe("What commands may do on the executor and the critic."),
  blueprints: z
    .record(Name, z.union([Extends, z.any().meta({ $ref: "#/$defs/blueprint" })]))
    .describe("How runs are conducted."),
  schedules: schedulesSchema({}).describe("Goals that start by the clock."),
  triggers: Triggers.describe("Events in your own streams that start runs or send signals."),
  prices: Prices.describe("By model, in USD per million tokens."),
  webhooks: z.record(Name, webhookSchema({})).describe("Who is told of requests and endings."),
  retention: Duration.describe("How long a run is kept after it ends. By default, 30d."),
  scopes: z
    .record(ScopePattern, ScopeLimits)
    .describe("Limits for all the scopes that each pattern matches, together."),
  access: z
    .record(Name, AccessRule)
    .describe("What each key or token is bound to. One that is not listed is not restricted."),
};

const FILE = { $schema: z.string().optional() };

/** Every published schema, by its path in `schemas/`. */
export function jsonSchemas(): Record<string, JsonObject> {
  const { $schema = null, ...whole } = schemaOf(Blueprint.extend({ ...FILE, extends: Extends.optional() }));
  const blueprint = asOverride(whole, REPLACED_WHOLE);
  const messages = Object.entries(MESSAGES).map(([subject, schema]) => [
    `messages/${subject}.json`,
    schemaOf(schema, { isMessage: true }),
  ]);
  return {
    "config.json": {
      ...schemaOf(z.strictObject({ ...FILE, ...CONFIG_PARTS }).partial()),
      $defs: { blueprint },
    },
    "blueprint.json": { $schema, ...blueprint },
    "goal.json": schemaOf(Goal.extend(FILE)),
    "webhooks/request_raised.json": schemaOf(RequestRaisedPayload, { isMessage: true }),
    "webhooks/run_ended.json": schemaOf(RunEndedPayload, { isMessage: true }),
    ...Object.fromEntries(messages),
  };
}

function schemaOf(schema: z.ZodType, { isMessage = false } = {}): JsonObject {
  return JSON.parse(JSON.stringify(z.toJSONSchema(schema, jsonSchemaOptions({ isMessage }))));
}

/** A blueprint that extends another may leave out any key, or remove it with null. */
function asOverride({ required: _required, ...schema }: JsonObject, whole: string[] = []): JsonObject {
  const loosen = (value: Json, key = ""): Json => {
    if (!isJsonObject(value)) return value;
    const inner = value.type === "object" && !whole.includes(key) ? asOverride(value) : value;
    if (typeof inner.type !== "string") return inner;
    return {
      ...inner,
      type: [inner.type, "null"],
      ...(Array.isArray(inner.enum) && { enum: [...inner.enum, null] }),
    };
  };
  const { properties, additionalProperties } = schema;
  return {
    ...schema,
    ...(isJsonObject(properties) && {
      properties: Object.fromEntries(
        Object.entries(properties).map(([key, value]) => [key, loosen(value, key)]),
      ),
    }),
    ...(additionalProperties && { additionalProperties: loosen(additionalProperties) }),
  };
}
