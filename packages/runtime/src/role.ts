import {
  BusError,
  bury,
  idOf,
  Journal,
  NewerFormatError,
  open,
  type QueuedMessage,
  ReplacedError,
  readJournal,
  send,
  subjects,
  UnreadableError,
} from "@tercet/bus";
import {
  type JournalWriter,
  messageOf,
  NO_USAGE,
  type Outcome,
  parseTaskId,
  type Report,
  type Role,
  type Task,
  usageIn,
  writesIn,
} from "@tercet/contracts";
import type * as z from "zod";
import { DEAD_AFTER, fruitlessClaims, isProgress, Quarantine, SUSPECT_AFTER } from "./quarantine.ts";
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

interface Assignment<T extends Task> extends RoleDefinition<T> {
  task: T;
  message: QueuedMessage;
}

/** What the planner, executor and critic all do with a task: claim, perform, record, report. */
export function taskHandler<T extends Task>(definition: RoleDefinition<T>, service: ServiceContext) {
  const { bus } = service;
  const { role } = definition;
  const quarantine = new Quarantine();

  return async (message: QueuedMessage): Promise<void> => {
    const task = await open(bus, message, definition.schema).catch(async (error: unknown) => {
      if (error instanceof UnreadableError) await reportUnreadable(message, error, { ...service, role });
      throw error;
    });
    const { run_id, task_id } = task;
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
    const report = await inSpan(span, () =>
      claimAndWork({ ...definition, task, message }, { ...service, log }, quarantine),
    );
    if (!report) return log.debug("a later copy has this task");
    // Outside the span, which must end before the report can close its parent.
    await send(bus, subjects.reports(role), report, { owner: run_id });
    log.info({ outcome: report.outcome.type }, "reported");
  };
}

/** A task that was finished before gives the report that it gave then. */
async function claimAndWork<T extends Task>(
  assignment: Assignment<T>,
  service: ServiceContext,
  quarantine: Quarantine,
) {
  const { role, task, message } = assignment;
  const { run_id, task_id, attempt_id } = task;
  const { bus, worker, signal, deadline } = service;
  let leaveQuarantine: (() => void) | undefined;
  const journal = new Journal(
    bus,
    { run_id, role, attempt_id },
    {
      deadline,
      onAppend: (entries) => entries.some(isProgress) && leaveQuarantine?.(),
    },
  );
  const ownJournal = journal.partOf(task_id);

  try {
    const claim = { task_id, task_sequence: message.sequence, delivery: message.deliveries, worker };
    const standing = await journal.claim(
      { type: "claim", ...claim, at: new Date().toISOString() },
      async () => {
        if (fruitlessClaims(ownJournal.entries) >= SUSPECT_AFTER)
          leaveQuarantine ??= await quarantine.enter();
        signal.throwIfAborted();
      },
    );
    if (standing !== "claimed") return journal.reportOf(task_id);

    const context = { ...service, journal, ownJournal };
    const isDead = fruitlessClaims(ownJournal.entries) > DEAD_AFTER;
    const outcome = await (isDead ? giveUp(assignment, context) : perform(assignment, context));
    const writes = writesIn(journal.entries, attempt_id);
    const report: Report = { task_id, run_id, outcome, usage: usageIn(ownJournal.entries), writes };
    await journal.append({ type: "report", report });
    return report;
  } finally {
    leaveQuarantine?.();
  }
}

function perform<T extends Task>(assignment: Assignment<T>, context: TaskContext): Promise<Outcome> {
  const { role, task } = assignment;
  const attributes = {
    "gen_ai.operation.name": "invoke_agent",
    "gen_ai.provider.name": "anthropic",
    "gen_ai.agent.name": role,
    "gen_ai.conversation.id": task.run_id,
  };
  return inSpan({ name: `invoke_agent ${role}`, attributes }, async (span) => {
    try {
      return await assignment.perform(task, context);
    } catch (error) {
      if (error instanceof ReplacedError) throw error;
      // These say nothing about the task, which another delivery will carry on.
      if (error instanceof BusError || error instanceof NewerFormatError || context.signal.aborted) {
        await context.journal.append({ type: "handed_back" });
        throw error;
      }
      markFailed(span, "fault");
      return { type: "fault", reason: messageOf(error) };
    }
  });
}

async function giveUp<T extends Task>(
  { role, task, message }: Assignment<T>,
  { bus, log }: TaskContext,
): Promise<Outcome> {
  const reason = `${DEAD_AFTER} workers in a row died or hung on this task, so it is now a dead letter.`;
  log.warn(reason);
  await bury(bus, message, { service: role, reason, run_id: task.run_id, task_id: task.task_id });
  return { type: "fault", reason };
}

/** The id in a task's header is enough to tell its run, which would otherwise wait for ever. */
async function reportUnreadable(
  message: QueuedMessage,
  error: Error,
  { bus, role }: ServiceContext & { role: Role },
) {
  const task_id = idOf(message);
  const address = parseTaskId(task_id);
  if (!task_id || address?.role !== role) return;
  const { run_id, attempt_id } = address;
  const writes = writesIn(await readJournal(bus, address), attempt_id);
  const report: Report = {
    task_id,
    run_id,
    outcome: { type: "fault", reason: error.message },
    usage: NO_USAGE,
    writes,
  };
  await send(bus, subjects.reports(role), report, { owner: run_id });
}
