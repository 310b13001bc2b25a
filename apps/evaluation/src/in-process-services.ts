import {
  Journal,
  type JournalAddress,
  OutputReader,
  openMessage,
  openMessages,
  readMessages,
  type StoredMessage,
  scanMessages,
  subjects,
  type Transport,
  taskIdOfMessage,
} from "@tercet/bus";
import {
  type CriterionResult,
  type JournalEntry,
  LogEntry,
  type Project,
  Report,
  type RunEvent,
  type TaskRef,
} from "@tercet/contracts";
import * as critic from "@tercet/critic";
import * as executor from "@tercet/executor";
import type { Model } from "@tercet/model";
import { type Input, Runs, termsIn } from "@tercet/orchestrator";
import * as planner from "@tercet/planner";
import { ROLE_OF_TASK, type Run } from "@tercet/run";
import { quietContext, type ServiceContext } from "@tercet/runtime";
import { RepositoryCache } from "@tercet/workspace";

/** Everything that a task would reach outside Tercet. */
export interface TaskDeps {
  model: Model;
  toolbox: executor.Toolbox;
  readClaims: executor.ClaimReader;
  isHeldBy?(): boolean;
  mayJoinReadGroup?(callId: string): boolean;
  /** Returns the result of the `command` criterion that has this name. */
  commandResultOf(
    name: string,
    where: { isOnAcceptedFiles: boolean },
  ): Pick<CriterionResult, "passed" | "actual">;
  recordedProject(): Project;
}

/**
 * Calls the four services' own handlers in this process, on a real bus, for one run. The handlers are called
 * one at a time and never pull from a queue, so the caller decides the order of events. They have no tool
 * server and no sandbox, so they cannot change anything outside.
 */
export class InProcessServices {
  run: Run | undefined;
  readonly #runId: string;
  readonly #context: ServiceContext;
  readonly #runs: Runs;
  readonly #repositoryCache: RepositoryCache;
  #sequence = 0;

  constructor(bus: Transport, runId: string, signal: AbortSignal) {
    this.#runId = runId;
    // Reads that ran at the same time need a slot each.
    this.#context = { ...quietContext(bus, signal), slots: Infinity };
    this.#runs = new Runs(this.#context, { webhooks: new Map() });
    this.#repositoryCache = new RepositoryCache(bus.blobs);
  }

  /** Gives an input to the orchestrator, at the time and on the terms of any recorded entry. Returns what it decided. */
  async sendInput(input: Input, recorded?: LogEntry): Promise<RunEvent[]> {
    const { bus } = this.#context;
    this.run = await this.#runs.apply(
      this.#runId,
      input,
      recorded && { at: recorded.at, terms: termsIn(recorded.events) },
    );
    const messages = await readMessages(bus, subjects.events(this.#runId), this.#sequence);
    this.#sequence = messages.at(-1)?.sequence ?? this.#sequence;
    const events = (await openMessages(bus, messages, LogEntry)).flatMap((entry) => entry.events);
    // A recording has its outputs whole.
    return new OutputReader(bus.blobs, Infinity).fillIn(events);
  }

  /**
   * Has a role carry out a queued task, and returns the report. The report is not passed to the orchestrator.
   */
  async runTask(
    { task_id, kind }: TaskRef,
    {
      model,
      toolbox,
      readClaims,
      isHeldBy = () => false,
      mayJoinReadGroup = () => true,
      commandResultOf,
      recordedProject,
    }: TaskDeps,
  ): Promise<Report> {
    const context = this.#context;
    const { bus } = context;
    const [role, repositories] = [ROLE_OF_TASK[kind], this.#repositoryCache];
    const [queue, handlers] = {
      planner: () => [subjects.planTasks, planner.createHandlers(context, model)] as const,
      executor: () =>
        [
          subjects.executeTasks("*"),
          executor.createHandlers(context, {
            model,
            toolbox,
            readClaims,
            isHeldBy,
            mayJoinReadGroup,
            workspaceDeps: {
              repositories,
              addWorkspaceTools: () => toolbox,
              setUp: async () => recordedProject(),
            },
          }),
        ] as const,
      critic: () =>
        [
          subjects.critiqueTasks,
          critic.createHandlers(context, {
            model,
            repositories,
            commands:
              ({ trees }) =>
              async ({ name }) =>
                commandResultOf(name, { isOnAcceptedFiles: trees.current === trees.accepted }),
          }),
        ] as const,
    }[role]();

    const message = await this.#removeFromQueue(queue, task_id);
    await Object.values(handlers)[0]?.handle({ ...message, deliveries: 1, mayHaveLostLease: () => false });
    for (;;) {
      const report = await openMessage(
        bus,
        await this.#removeFromQueue(subjects.reports(role), task_id),
        Report,
      );
      if (report.outcome.type !== "progress") return report;
    }
  }

  close(): Promise<void> {
    return this.#repositoryCache.close();
  }

  async #removeFromQueue(queue: string, taskId: string): Promise<StoredMessage> {
    const { bus } = this.#context;
    for await (const message of scanMessages(bus, queue)) {
      if (taskIdOfMessage(message) !== taskId) continue;
      await bus.remove(queue, message.sequence);
      return message;
    }
    throw new Error(`${queue} has nothing for ${taskId}`);
  }
}

export async function writeJournal(
  bus: Transport,
  address: JournalAddress,
  entries: JournalEntry[],
): Promise<void> {
  await new Journal(bus, address, { giveUpSignal: AbortSignal.abort() }).append(...entries);
}
