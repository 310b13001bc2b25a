import type { Json } from "@tercet/base";
import { readStatus, type Status, type StoredDeadLetter, type Transport } from "@tercet/bus";
import type {
  Erasure,
  GoalInput,
  InboxItem,
  LogEntry,
  MemoryEntry,
  Recording,
  RunResult,
  RunSummary,
  RunView,
  ScheduleSettings,
} from "@tercet/contracts";
import { runViewOf } from "@tercet/run";
import { registerClientParts } from "./client-parts.ts";
import { type AnswerOptions, answerRequest } from "./commands/answer.ts";
import { type EraseTarget, sendErase } from "./commands/erase.ts";
import {
  type CancelOptions,
  type RetryOptions,
  type SignalOptions,
  type StepMove,
  sendCancel,
  sendLabel,
  sendMessage,
  sendRetry,
  sendSignal,
  sendStepMove,
  type VerdictLabel,
} from "./commands/run-commands.ts";
import type { CommandOptions, CommandSender } from "./commands/send-command.ts";
import { RecentSubmissions } from "./goals/recent-submissions.ts";
import { type SubmitOptions, submitGoal } from "./goals/submit-goal.ts";
import { answerOf, jsonSchemaOf, type RunOptions } from "./goals/typed-run.ts";
import { readStats, type Stats, type StatsOptions } from "./history/stats.ts";
import { readTrajectories, type Trajectory, type TrajectoryOptions } from "./history/trajectories.ts";
import { deleteDeadLetter, listDeadLetters, resendDeadLetter } from "./operations/dead-letters.ts";
import { type FleetView, readFleet } from "./operations/fleet.ts";
import { holdUnfinishedRuns } from "./operations/hold-unfinished-runs.ts";
import { deleteMemoryEntries, listMemoryEntries, type MemoryFilter } from "./operations/memory.ts";
import { fireSchedule, listScheduleViews, type ScheduleView } from "./operations/schedules.ts";
import { type RunUpdate, waitForResult, waitForRun, watchRun } from "./runs/follow-run.ts";
import { readInbox } from "./runs/inbox.ts";
import { type ListOptions, listSummaries } from "./runs/list-runs.ts";
import { newOutputReader, readStoredOutput, readWholeView } from "./runs/outputs.ts";
import { listWholeRuns, loadStartedRun, readStartedRunLog } from "./runs/read-runs.ts";
import { firstTasksIn, readStages, type Stage } from "./runs/stages.ts";
import { viewOfResult, waitForOwnResult } from "./submitter/own-runs.ts";
import type { AppliedFiles, ApplyOptions } from "./workspace/apply.ts";
import { loadRunWithFiles } from "./workspace/chain-files.ts";
import type { Checkpoint } from "./workspace/checkpoints.ts";
import type { WorkspaceDiff } from "./workspace/diff.ts";
import type { FileSelection } from "./workspace/file-selection.ts";

/**
 * A client reads the same logs as the orchestrator, and changes a run only by sending a goal or a command.
 *
 * The methods that need the workspace package import their code when they are first called, so that a program that
 * uses no workspace does not load that package.
 */
export class Client {
  readonly #bus: Transport;
  readonly #sender: CommandSender;
  readonly #submissions = new RecentSubmissions();

  constructor(bus: Transport, principal: string) {
    this.#bus = bus;
    this.#sender = { bus, principal };
    registerClientParts(this, { bus, submissions: this.#submissions });
  }

  get connected(): boolean {
    return this.#bus.status === "connected";
  }

  /** The time on the bus's clock. All the times in a run come from that clock. */
  now(): Date {
    return new Date(this.#bus.clock.now());
  }

  close(): Promise<void> {
    return this.#bus.close();
  }

  // Starting and following a run

  /** Resolves to the run's id once the bus has stored the goal. Sending the same goal with the same id starts no second run. */
  submit(goal: GoalInput | string, options: SubmitOptions = {}): Promise<string> {
    return this.#submit(goal, options, { needsResult: false });
  }

  async #submit(
    goal: GoalInput | string,
    options: SubmitOptions,
    { needsResult }: { needsResult: boolean },
  ): Promise<string> {
    const submitter = {
      name: this.#sender.principal,
      needsResult: needsResult && Boolean(this.#bus.isSubmitOnly),
    };
    const { runId, hash, sequence } = await submitGoal(this.#bus, goal, options, submitter);
    this.#submissions.add(runId, { hash, sequence });
    return runId;
  }

  /**
   * Submits a goal, waits until its run has ended, and resolves to the run's answer. Throws `RunFailedError` unless the
   * run succeeded. Without an `output` schema, the answer is the run's `output`.
   */
  run<Result>(
    goal: GoalInput | string,
    options: RunOptions<Result> & Required<Pick<RunOptions<Result>, "output">>,
  ): Promise<Result>;
  run(goal: GoalInput | string, options?: RunOptions<never>): Promise<Json>;
  async run<Result>(
    goal: GoalInput | string,
    { output, signal, ...options }: RunOptions<Result> = {},
  ): Promise<Result | Json> {
    const given = typeof goal === "string" ? { goal } : goal;
    const runId = await this.#submit(output ? { ...given, output: jsonSchemaOf(output) } : given, options, {
      needsResult: true,
    });
    return answerOf(await this.result(runId, { signal }), {
      output,
      hasJsonSchema: given.output !== undefined,
    });
  }

  /** Resolves when the run has ended, however it ended. With a submitter's key, this is the only way to follow a run. */
  async result(runId: string, { signal }: { signal?: AbortSignal } = {}): Promise<RunResult> {
    const submissions = this.#submissions;
    if (!this.#bus.isSubmitOnly) return waitForResult(this.#bus, runId, { signal, submissions });
    return waitForOwnResult(this.#sender, runId, { signal, goalHash: submissions.remove(runId)?.hash });
  }

  /** Yields each change until the run ends or the signal aborts. If the goal is still queued, it waits for the run to start. */
  watch(runId: string, { signal }: { signal?: AbortSignal } = {}): AsyncIterable<RunUpdate> {
    return watchRun(this.#bus, runId, { signal, submissions: this.#submissions });
  }

  /** Resolves when the run has ended, or cannot move without a person. */
  wait(runId: string, { signal }: { signal?: AbortSignal } = {}): Promise<RunView> {
    return waitForRun(this.#bus, runId, { signal, submissions: this.#submissions });
  }

  // Reading runs

  async show(runId: string): Promise<RunView> {
    return readWholeView(await loadStartedRun(this.#bus, runId), newOutputReader(this.#bus));
  }

  /** Reads an output that a view, a result or a log has only a reference to. */
  output(reference: Json): Promise<Json> {
    return readStoredOutput(this.#bus, reference);
  }

  /** Lists runs, with those that started or ended last first. */
  async list(options: ListOptions = {}): Promise<RunView[]> {
    const views = (await listWholeRuns(this.#bus, options)).map(runViewOf);
    return newOutputReader(this.#bus).fillIn(views);
  }

  /** Lists the same runs as `list`, with one short row for each. It reads no log of a run that has ended. */
  summaries(options: ListOptions = {}): Promise<RunSummary[]> {
    return listSummaries(this.#bus, options);
  }

  events(runId: string): Promise<LogEntry[]> {
    return readStartedRunLog(this.#bus, runId);
  }

  /** Reads everything that each role was given and gave back, in the order of the run. */
  async stages(runId: string): Promise<Stage[]> {
    const stages = await readStages(this.#bus, runId, firstTasksIn(await this.events(runId)));
    return newOutputReader(this.#bus).fillIn(stages);
  }

  /** Lists the open requests of every run, with the oldest request first. */
  async inbox(): Promise<InboxItem[]> {
    return (await readInbox(this.#bus)).requests;
  }

  // Sending commands to a run

  /** Resolves once an orchestrator has applied the answer, and throws `InputError` if the answer was refused. */
  answer(runId: string, choice: string, options: AnswerOptions = {}): Promise<void> {
    return answerRequest(this.#sender, runId, { ...options, choice });
  }

  /**
   * Tells a run something, and resolves once that is logged. If the run has ended, a new run continues it. Resolves to
   * the id of the run that has the message.
   */
  tell(runId: string, text: string, options: CommandOptions = {}): Promise<string> {
    return sendMessage(this.#sender, { run_id: runId, text }, options);
  }

  /** Ends a wait for the signal of this name, now or when a step comes to it. Resolves to the id of the run that has the signal. */
  signal(runId: string, name: string, options: SignalOptions = {}): Promise<string> {
    return sendSignal(this.#sender, { run_id: runId, name }, options);
  }

  /** Resolves once the run has ended as `cancelled`. Throws `InputError` if the run had already ended. */
  async cancel(runId: string, options: CancelOptions = {}): Promise<RunView> {
    await sendCancel(this.#sender, runId, options);
    if (!this.#bus.isSubmitOnly) return this.wait(runId, options);
    return viewOfResult(await this.result(runId, options), this.#sender.principal);
  }

  /** Continues a failed or cancelled run as a new run, and resolves to the new run's id. */
  retry(runId: string, options: RetryOptions = {}): Promise<string> {
    return sendRetry(this.#sender, runId, options);
  }

  /** Moves one step of a stepped run. Resolves once the move is recorded, and throws `InputError` if it was refused. */
  step(runId: string, move: StepMove, options: CommandOptions = {}): Promise<void> {
    return sendStepMove(this.#sender, { ...move, run_id: runId }, options);
  }

  /** Marks a verdict as right or wrong. The label names an attempt, or `@final` for the final review. */
  label(runId: string, label: VerdictLabel, options: CommandOptions = {}): Promise<void> {
    return sendLabel(this.#sender, { ...label, run_id: runId }, options);
  }

  /**
   * Cancels a run with the rest of its chain, or the runs of a scope and the scopes below it, and removes all that is
   * stored of them. Resolves to what was removed. If it is interrupted, call it again.
   */
  erase(target: EraseTarget, options: CommandOptions = {}): Promise<Erasure> {
    return sendErase(this.#sender, target, options);
  }

  // A run's files

  /** Lists the files that the run changed, and gives the same changes as a patch for `git apply`. */
  async diff(runId: string, selection: FileSelection = {}): Promise<WorkspaceDiff> {
    const { readDiff } = await import("./workspace/diff.ts");
    return readDiff(this.#bus, await loadRunWithFiles(this.#bus, runId, selection), selection);
  }

  async checkpoints(runId: string): Promise<Checkpoint[]> {
    const { listCheckpoints } = await import("./workspace/checkpoints.ts");
    return listCheckpoints(this.#bus, await loadStartedRun(this.#bus, runId));
  }

  /** Writes the accepted files to a folder or a new branch. Throws `InputError`, and writes nothing, if that would overwrite other work. */
  async apply(runId: string, options: ApplyOptions = {}): Promise<AppliedFiles> {
    const { applyRunFiles } = await import("./workspace/apply.ts");
    return applyRunFiles(this.#bus, await loadRunWithFiles(this.#bus, runId, options), options);
  }

  // Learning from past runs

  /** Counts the runs that are still stored, for each blueprint and period. */
  stats(options: StatsOptions = {}): Promise<Stats[]> {
    return readStats(this.#bus, options);
  }

  /** Yields each judged attempt as a labelled conversation, in ShareGPT's format. */
  trajectories(options: TrajectoryOptions = {}): AsyncIterable<Trajectory> {
    return readTrajectories(this.#bus, options);
  }

  /** Reads everything that `tercet replay` needs. Nothing in the recording is redacted. */
  async record(runId: string): Promise<Recording> {
    const { readRunAsRecording } = await import("./history/recording.ts");
    return readRunAsRecording(this.#bus, await loadStartedRun(this.#bus, runId));
  }

  // Operating a deployment

  /** Lists the stored lessons and playbooks. */
  memory(filter: MemoryFilter = {}): Promise<MemoryEntry[]> {
    return listMemoryEntries(this.#bus, filter);
  }

  /** Deletes lessons and playbooks, and resolves to the deleted entries. */
  forget(filter: MemoryFilter): Promise<MemoryEntry[]> {
    return deleteMemoryEntries(this.#bus, filter);
  }

  /** Reads the next tick and the last runs of the given schedules. By default, those are the schedules of the running orchestrators. */
  schedules(schedules?: ScheduleSettings[]): Promise<ScheduleView[]> {
    return listScheduleViews(this.#bus, schedules);
  }

  /** Starts a schedule's run now, and resolves to the run's id. Throws `InputError` if the schedule's last run is unfinished and may not be overlapped. */
  fire(schedule: string, options: CommandOptions = {}): Promise<string> {
    return fireSchedule(this.#sender, schedule, options);
  }

  /** Lists the processes that are serving, and the tools that the executors last published. */
  fleet(): Promise<FleetView> {
    return readFleet(this.#bus);
  }

  /** Reads each role's workers and backlog, and how much is waiting for a person. */
  status(): Promise<Status> {
    return readStatus(this.#bus);
  }

  /** Lists the messages that could not be handled, with the oldest first. */
  deadLetters(): Promise<StoredDeadLetter[]> {
    return listDeadLetters(this.#bus);
  }

  /** Resolves to the id of the run that receives the message, if that run is known. */
  resendDeadLetter(id: number): Promise<string | undefined> {
    return resendDeadLetter(this.#sender, id);
  }

  dropDeadLetter(id: number): Promise<undefined> {
    return deleteDeadLetter(this.#bus, id);
  }

  /** Call this after restoring a backup. It makes every unfinished run wait for a person, and resolves to their ids. It needs the admin's key. */
  holdUnfinishedRuns({
    signal = new AbortController().signal,
  }: {
    signal?: AbortSignal;
  } = {}): Promise<string[]> {
    return holdUnfinishedRuns(this.#sender, signal);
  }
}
