import {
  Journal,
  type JournalAddress,
  open,
  openAll,
  read,
  type StoredMessage,
  scan,
  subjects,
  type Transport,
  taskOf,
} from "@tercet/bus";
import {
  type CriterionResult,
  type JournalEntry,
  LogEntry,
  Report,
  ROLE_OF,
  type Run,
  type RunEvent,
  type TaskRef,
} from "@tercet/contracts";
import * as critic from "@tercet/critic";
import * as executor from "@tercet/executor";
import type { Model } from "@tercet/model";
import { type Input, Runs } from "@tercet/orchestrator";
import * as planner from "@tercet/planner";
import { quietContext, type ServiceContext } from "@tercet/runtime";
import { RepositoryCache } from "@tercet/workspace";

/** All that a task would reach outside Tercet. */
export interface Outside {
  model: Model;
  toolbox: executor.Toolbox;
  findClaims: executor.ClaimReader;
  /** What a `command` criterion finds, by its name. */
  command(name: string): Pick<CriterionResult, "passed" | "actual">;
}

/**
 * The four services' own handlers on a real bus, for one run. They are called one at a time, and never pull, so the
 * order of events is the caller's. They have no tool server and no sandbox, so they can change nothing outside.
 */
export class Rig {
  run: Run | undefined;
  readonly #runId: string;
  readonly #context: ServiceContext;
  readonly #runs: Runs;
  readonly #depot: RepositoryCache;
  #sequence = 0;

  constructor(bus: Transport, runId: string, signal: AbortSignal) {
    this.#runId = runId;
    this.#context = quietContext(bus, signal);
    this.#runs = new Runs(this.#context, new Map());
    this.#depot = new RepositoryCache(bus.blobs);
  }

  /** Resolves to what the orchestrator decided. */
  async give(input: Input): Promise<RunEvent[]> {
    const { bus } = this.#context;
    this.run = await this.#runs.apply(this.#runId, input);
    const messages = await read(bus, subjects.events(this.#runId), this.#sequence);
    this.#sequence = messages.at(-1)?.sequence ?? this.#sequence;
    return (await openAll(bus, messages, LogEntry)).flatMap(({ events }) => events);
  }

  /** Has a role do a task that is queued. Its report is not passed on. */
  async perform(
    { task_id, kind }: TaskRef,
    { model, toolbox, findClaims, command }: Outside,
  ): Promise<Report> {
    const context = this.#context;
    const { bus } = context;
    const [role, depot] = [ROLE_OF[kind], this.#depot];
    const [queue, handlers] = {
      planner: () => [subjects.planTasks, planner.handlers(context, model)] as const,
      executor: () =>
        [
          subjects.executeTasks("*"),
          executor.handlers(context, {
            model,
            toolbox,
            readClaims: findClaims,
            workspaceDeps: { repositories: depot, addWorkspaceTools: () => toolbox },
          }),
        ] as const,
      critic: () =>
        [
          subjects.critiqueTasks,
          critic.handlers(context, {
            model,
            repositories: depot,
            commands:
              () =>
              async ({ name }) =>
                command(name),
          }),
        ] as const,
    }[role]();

    const message = await this.#take(queue, task_id);
    await Object.values(handlers)[0]?.handle({ ...message, deliveries: 1, mayHaveLapsed: () => false });
    for (;;) {
      const report = await open(bus, await this.#take(subjects.reports(role), task_id), Report);
      if (report.outcome.type !== "progress") return report;
    }
  }

  close(): Promise<void> {
    return this.#depot.close();
  }

  async #take(queue: string, taskId: string): Promise<StoredMessage> {
    const { bus } = this.#context;
    for await (const message of scan(bus, queue)) {
      if (taskOf(message) !== taskId) continue;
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
  await new Journal(bus, address, { deadline: AbortSignal.abort() }).append(...entries);
}
