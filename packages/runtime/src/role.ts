import { BusError, Journal, open, ReplacedError, type StoredMessage, send, subjects } from "@tercet/bus";
import {
  type JournalWriter,
  messageOf,
  type Outcome,
  type Report,
  type Role,
  type Task,
  usageIn,
  writesIn,
} from "@tercet/contracts";
import type * as z from "zod";
import type { ServiceContext } from "./service.ts";
import { inSpan, markFailed, parseTraceparent, SpanKind } from "./spans.ts";

export interface TaskContext extends ServiceContext {
  /** The attempt's whole journal, with what earlier resumptions wrote. */
  journal: JournalWriter;
  /** The part of the journal that this task wrote. */
  ownJournal: JournalWriter;
}

export interface RoleDefinition<T extends Task> {
  role: Role;
  schema: z.ZodType<T>;
  /** Runs again after a crash, with the journal as it was left. An error becomes a fault, for a person. */
  perform(task: T, context: TaskContext): Promise<Outcome>;
}

/** What the planner, executor and critic all do with a task: claim, perform, record, report. */
export function taskHandler<T extends Task>(definition: RoleDefinition<T>, service: ServiceContext) {
  const { bus } = service;
  const { role } = definition;

  return async (message: StoredMessage): Promise<void> => {
    const task = await open(bus, message, definition.schema);
    const { run_id, task_id, attempt_id } = task;
    const parent = parseTraceparent(message.headers.traceparent);
    const log = service.log.child({ run_id, trace_id: parent?.trace_id, task_id });
    const destination = `${bus.namespace}.${message.subject}`;
    const attributes = {
      "messaging.system": "nats",
      "messaging.operation.name": "process",
      "messaging.operation.type": "process",
      "messaging.destination.name": destination,
      "messaging.message.id": task_id,
    };

    const span = { name: `process ${destination}`, kind: SpanKind.CONSUMER, parent, attributes };
    const report = await inSpan(span, async () => {
      const journal = new Journal(bus, { run_id, role, attempt_id });
      const at = new Date().toISOString();
      const { worker } = service;
      const standing = await journal.claim({
        type: "claim",
        task_id,
        task_sequence: message.sequence,
        worker,
        at,
      });
      if (standing === "superseded") return undefined;
      const context = { ...service, log, journal, ownJournal: journal.partOf(task_id) };
      return journal.reportOf(task_id) ?? performAndRecord(definition, task, context);
    });
    if (!report) return log.debug("a later copy has this task");
    // Outside the span, which must end before the report can close its parent.
    await send(bus, subjects.reports(role), report, { owner: run_id });
    log.info({ outcome: report.outcome.type }, "reported");
  };
}

async function performAndRecord<T extends Task>(
  { role, perform }: RoleDefinition<T>,
  task: T,
  context: TaskContext,
): Promise<Report> {
  const attributes = {
    "gen_ai.operation.name": "invoke_agent",
    "gen_ai.provider.name": "anthropic",
    "gen_ai.agent.name": role,
    "gen_ai.conversation.id": task.run_id,
  };
  const outcome = await inSpan({ name: `invoke_agent ${role}`, attributes }, async (span) => {
    const performed = await perform(task, context).catch((error: unknown): Outcome => {
      // These say nothing about the task, which another delivery will carry on.
      if (error instanceof BusError || error instanceof ReplacedError || context.signal.aborted) throw error;
      return { type: "fault", reason: messageOf(error) };
    });
    if (performed.type === "fault") markFailed(span, "fault");
    return performed;
  });
  const report = {
    task_id: task.task_id,
    run_id: task.run_id,
    outcome,
    usage: usageIn(context.ownJournal.entries),
    writes: writesIn(context.journal.entries, task.attempt_id),
  };
  await context.journal.append({ type: "report", report });
  return report;
}
