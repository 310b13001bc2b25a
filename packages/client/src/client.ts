import { userInfo } from "node:os";
import { parse } from "node:path";
import {
  BusError,
  connectBus,
  deadLetters,
  discardDeadLetter,
  type Environment,
  followLog,
  listWorkers,
  loadRun,
  readCatalogues,
  readLog,
  readStatus,
  recentRunIds,
  runExists,
  type Status,
  type StoredDeadLetter,
  type Transport,
} from "@tercet/bus";
import {
  type Catalogue,
  type Command,
  type Criterion,
  check,
  DEFAULT_SPECIALIST,
  type FileChange,
  foldEntry,
  type Goal,
  type InboxItem,
  InputError,
  Label,
  type LogEntry,
  type MemoryEntry,
  Name,
  onlyRequest,
  orThrow,
  type Presence,
  type Recording,
  type Run,
  type RunView,
  type ScheduleTerms,
  StepCall,
  statusOf,
  viewOf,
} from "@tercet/contracts";
import { type AnswerOptions, sendAnswer } from "./answer.ts";
import { type CommandOptions, type Sender, sendCommand } from "./commands.ts";
import { findDeadLetter, resendDeadLetter } from "./dead.ts";
import { noSuchRun } from "./errors.ts";
import {
  type Applied,
  type ApplyOptions,
  applyOf,
  type Checkpoint,
  diffOf,
  readCheckpoints,
  type Selection,
} from "./files.ts";
import { holdUnfinishedRuns } from "./hold.ts";
import { readInbox } from "./inbox.ts";
import { findEntries, forgetEntries, type MemoryFilter } from "./memory.ts";
import { recordRun } from "./recording.ts";
import { fireSchedule, liveSchedules, readScheduleView, type ScheduleView } from "./schedules.ts";
import { firstTasksIn, readStages, type Stage } from "./stages.ts";
import { readStats, type Stats, type StatsOptions } from "./stats.ts";
import { conflictError, type SubmitOptions, submitGoal } from "./submit.ts";
import { readTrajectories, type Trajectory, type TrajectoryOptions } from "./trajectories/trajectories.ts";

const GOALS_REMEMBERED = 10_000;

export interface ClientOptions {
  /** Where `NATS_URL` and the rest are read from. By default, the process's environment. */
  env?: Environment;
  /** Who the log says gave an answer. By default, the name of the `.nk` or `.creds` file, or else the operating system's user. */
  principal?: string;
}

export interface RunUpdate {
  run: RunView;
  /** What is new since the last update. The first update has the whole log so far. */
  entries: LogEntry[];
}

export type StepMove = { step_id: string } & (
  | { action: "execute" }
  | { action: "verify"; evidence?: string[]; criteria?: Criterion[] }
  | { action: "escalate"; reason: string }
);

export async function connect({
  env = process.env,
  principal = principalIn(env),
}: ClientOptions = {}): Promise<Client> {
  orThrow(check(Name, principal, ["principal"]), "The client's principal");
  return new Client(await connectBus(env, { name: "tercet-client" }), principal);
}

/** Reads the same logs as the orchestrator, and changes a run only by sending it a goal or a command. */
export class Client {
  readonly #bus: Transport;
  readonly #principal: string;
  /** The latest goals that were sent and not yet watched. The hash shows if another goal took the id first. */
  readonly #submitted = new Map<string, { hash: string; sequence?: number }>();

  constructor(bus: Transport, principal: string) {
    this.#bus = bus;
    this.#principal = principal;
  }

  get connected(): boolean {
    return this.#bus.status === "connected";
  }

  /** The time by the bus's clock, which all of a run's times go by. */
  now(): Date {
    return new Date(this.#bus.clock.now());
  }

  /** Resolves to the run's id once the bus has stored the goal. The same goal and id again is the same run. */
  async submit(goal: Goal | string, options: SubmitOptions = {}): Promise<string> {
    const { runId, hash, sequence } = await submitGoal(this.#bus, goal, options);
    this.#submitted.set(runId, { hash, sequence });
    if (this.#submitted.size > GOALS_REMEMBERED)
      this.#submitted.delete(this.#submitted.keys().next().value ?? "");
    return runId;
  }

  async show(runId: string): Promise<RunView> {
    return viewOf(await this.#load(runId));
  }

  async events(runId: string): Promise<LogEntry[]> {
    await this.#load(runId);
    return readLog(this.#bus, runId);
  }

  /** Everything that each role was given and gave back, in the order of the run. */
  async stages(runId: string): Promise<Stage[]> {
    return readStages(this.#bus, runId, firstTasksIn(await this.events(runId)));
  }

  /** What differs in the workspace, and the same as a patch that `git apply` takes. */
  async diff(
    runId: string,
    selection: Selection = {},
  ): Promise<{ changed: FileChange[]; patch: Uint8Array }> {
    return diffOf(this.#bus, await this.#load(runId), selection);
  }

  async checkpoints(runId: string): Promise<Checkpoint[]> {
    const checkpoints = await readCheckpoints(this.#bus, await this.#load(runId));
    return checkpoints.map(({ snapshot: _snapshot, ...checkpoint }) => checkpoint);
  }

  /** Writes the accepted files to a folder or a new branch. Throws `InputError`, and writes nothing, if it would overwrite other work. */
  async apply(runId: string, options: ApplyOptions = {}): Promise<Applied> {
    return applyOf(this.#bus, await this.#load(runId), options);
  }

  /** The most recently active first. */
  async list({ limit = Infinity } = {}): Promise<RunView[]> {
    const runs: RunView[] = [];
    for await (const runId of recentRunIds(this.#bus)) {
      if (runs.length >= limit) break;
      const { run } = await loadRun(this.#bus, runId);
      if (run) runs.push(viewOf(run));
    }
    return runs;
  }

  /** Ends when the run does, or when the signal aborts. Waits for a goal that is still queued. */
  async *watch(runId: string, options: { signal?: AbortSignal } = {}): AsyncIterable<RunUpdate> {
    for await (const { run, entries } of this.#follow(runId, options.signal))
      yield { run: viewOf(run), entries };
  }

  /** Resolves when the run has ended, or cannot move without a person. */
  async wait(runId: string, options: { signal?: AbortSignal } = {}): Promise<RunView> {
    for await (const { run } of this.#follow(runId, options.signal))
      if (statusOf(run) !== "running") return viewOf(run);
    throw options.signal?.reason ?? new Error(`The connection closed before run ${runId} ended.`);
  }

  /** Resolves once an orchestrator has applied the answer, and throws `InputError` if it was refused. */
  async answer(runId: string, choice: string, options: AnswerOptions = {}): Promise<void> {
    if (!(await this.#exists(runId))) throw noSuchRun(runId);
    const request = options.request ?? onlyRequest(await this.#load(runId));
    await sendAnswer(this.#sender, runId, { ...options, choice, request });
  }

  /** Every open request of every run, the oldest first. */
  async inbox(): Promise<InboxItem[]> {
    return (await readInbox(this.#bus)).requests;
  }

  /** Resolves once the run has ended as `cancelled`. Throws `InputError` if it had already ended. */
  async cancel(runId: string, options: CommandOptions & { text?: string } = {}): Promise<RunView> {
    if (!(await this.#exists(runId))) throw noSuchRun(runId);
    await sendCommand(this.#sender, { kind: "cancel", run_id: runId, text: options.text }, options);
    return this.wait(runId, options);
  }

  /** Carries on a failed or cancelled run as a new one, and resolves to its id. */
  async retry(runId: string, options: CommandOptions = {}): Promise<string> {
    await this.#load(runId);
    const outcome = await sendCommand(this.#sender, { kind: "retry", run_id: runId }, options);
    const newId = outcome.type === "run_retried" ? outcome.run_id : "";
    for await (const _ of followLog(this.#bus, newId, options.signal ?? new AbortController().signal))
      return newId;
    throw new BusError(`Run ${newId} has not started yet. Try: tercet watch ${newId}`);
  }

  /** After a backup is restored: makes every unfinished run wait for a person, and resolves to their ids. It needs the admin's key. */
  holdUnfinishedRuns({
    signal = new AbortController().signal,
  }: {
    signal?: AbortSignal;
  } = {}): Promise<string[]> {
    return holdUnfinishedRuns(this.#sender, signal);
  }

  /** Moves one step of a run whose goal is `stepped`. Resolves once that is recorded, and throws `InputError` if it was refused. */
  async step(runId: string, call: StepMove, options: CommandOptions = {}): Promise<void> {
    if (!(await this.#exists(runId))) throw noSuchRun(runId);
    const command = orThrow(check(StepCall, { ...call, run_id: runId, command_id: "unsent" }), "The call");
    await sendCommand(this.#sender, { ...command, kind: "step" }, options);
  }

  /** The schedules of the orchestrators that are up, or these in their place, each with its next tick and last runs. */
  async schedules(given?: ScheduleTerms[]): Promise<ScheduleView[]> {
    const schedules = given ?? (await liveSchedules(this.#bus));
    return Promise.all(schedules.map((terms) => readScheduleView(this.#bus, terms)));
  }

  /** Starts a schedule's run now, and resolves to its id. Throws `InputError` if it may not overlap the last. */
  fire(schedule: string, options: CommandOptions = {}): Promise<string> {
    return fireSchedule(this.#sender, schedule, options);
  }

  /** Marks the verdict on an attempt, or `@final` for the final review, as right or wrong. */
  async label(runId: string, label: Omit<Label, keyof Command>, options: CommandOptions = {}): Promise<void> {
    await this.#load(runId);
    const command = orThrow(check(Label, { ...label, run_id: runId, command_id: "unsent" }), "The label");
    await sendCommand(this.#sender, { ...command, kind: "label" }, options);
  }

  /** For each blueprint and period, of the runs that are still kept. */
  stats(options: StatsOptions = {}): Promise<Stats[]> {
    return readStats(this.#bus, options);
  }

  trajectories(options: TrajectoryOptions = {}): AsyncIterable<Trajectory> {
    return readTrajectories(this.#bus, options);
  }

  /** What `tercet replay` plays. Nothing in it is redacted. */
  async record(runId: string): Promise<Recording> {
    return recordRun(this.#bus, await this.#load(runId));
  }

  /** Lessons and playbooks. */
  memory(filter: MemoryFilter = {}): Promise<MemoryEntry[]> {
    return findEntries(this.#bus, filter);
  }

  /** Resolves to the entries that were removed. */
  forget(filter: MemoryFilter): Promise<MemoryEntry[]> {
    return forgetEntries(this.#bus, filter);
  }

  /** The processes that are serving, and the tools that executors last published: the default one's, and each specialist's. */
  async fleet(): Promise<{
    workers: Presence[];
    catalogue: Catalogue | undefined;
    catalogues: Record<string, Catalogue>;
  }> {
    const [workers, catalogues] = await Promise.all([listWorkers(this.#bus), readCatalogues(this.#bus)]);
    return { workers, catalogue: catalogues[DEFAULT_SPECIALIST], catalogues };
  }

  /** Each role's workers and backlog, and how much waits for a person. */
  status(): Promise<Status> {
    return readStatus(this.#bus);
  }

  /** Messages that could not be handled, oldest first. */
  async deadLetters(): Promise<StoredDeadLetter[]> {
    const letters: StoredDeadLetter[] = [];
    for await (const letter of deadLetters(this.#bus)) letters.push(letter);
    return letters;
  }

  /** Resolves to the id of the run that takes it up, where that is known. */
  resendDeadLetter(id: number): Promise<string | undefined> {
    return resendDeadLetter(this.#bus, id, this.#principal);
  }

  async dropDeadLetter(id: number): Promise<undefined> {
    await findDeadLetter(this.#bus, id);
    await discardDeadLetter(this.#bus, id);
  }

  close(): Promise<void> {
    return this.#bus.close();
  }

  get #sender(): Sender {
    return { bus: this.#bus, principal: this.#principal };
  }

  async *#follow(runId: string, signal = new AbortController().signal) {
    const sent = this.#submitted.get(runId);
    this.#submitted.delete(runId);
    if (!(await runExists(this.#bus, checkedId(runId), sent?.sequence))) throw noSuchRun(runId);
    let run: Run | undefined;
    for await (const entries of followLog(this.#bus, runId, signal)) {
      run = entries.reduce(foldEntry, run);
      if (!run) continue;
      if (sent && sent.hash !== run.goal_hash) throw conflictError(runId);
      yield { run, entries };
      if (run.ending) return;
    }
  }

  async #find(runId: string): Promise<Run | undefined> {
    return (await loadRun(this.#bus, checkedId(runId))).run;
  }

  #exists(runId: string): Promise<boolean> {
    return runExists(this.#bus, checkedId(runId));
  }

  async #load(runId: string): Promise<Run> {
    const run = await this.#find(runId);
    if (run) return run;
    if (!(await this.#exists(runId))) throw noSuchRun(runId);
    const started = await this.#find(runId);
    if (started) return started;
    throw new InputError(
      `Run ${runId} is queued, and no orchestrator has taken it yet. Try: tercet watch ${runId}`,
    );
  }
}

const checkedId = (runId: string) => orThrow(check(Name, runId, ["run_id"]), "The run's id");

function principalIn({ NATS_NKEY, NATS_CREDS }: Environment): string {
  const { name, ext } = parse(NATS_NKEY || NATS_CREDS || "");
  return ext === ".nk" || ext === ".creds" ? asName(name) : userName();
}

const asName = (text: string) => text.replace(/[^\w-]/g, "_") || "unknown";

function userName(): string {
  try {
    return asName(userInfo().username);
  } catch {
    // A container's user may have no name.
    return "unknown";
  }
}
