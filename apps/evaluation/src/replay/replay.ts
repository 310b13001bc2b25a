import { canonicalJson, hashOf, InputError, type Json } from "@tercet/base";
import { readJournal, storeCatalogue, type Transport } from "@tercet/bus";
import {
  type Blueprint,
  DEFAULT_SPECIALIST,
  type JournalEntry,
  type Prices,
  type Recording,
  type Report,
  type Role,
  type RunEvent,
  type TaskRef,
  type Usage,
} from "@tercet/contracts";
import type { Model } from "@tercet/model";
import { addUsage, NO_USAGE, ROLE_OF_TASK, specialistOf, stepOf } from "@tercet/run";
import { InProcessServices, writeJournal } from "../in-process-services.ts";
import { behaviourOf, decisionIn, findFirstMismatch } from "./behaviour.ts";
import { inputFrom, startInputFrom } from "./inputs.ts";
import { recordedEntriesOfTask, TaskPlayer } from "./task-player.ts";

export interface LiveRole {
  role: "planner" | "critic";
  model: Model;
  /** The recorded blueprint, with the live role's new settings. */
  blueprint: Blueprint;
  prices: Prices;
}

export interface Difference {
  /** Names the task, the event or the event's field that differs. */
  where: string;
  recorded: Json;
  replayed: Json;
  /** The live role's own explanation of its decision. */
  why?: string;
}

export interface ReplayResult {
  run_id: string;
  tasks: number;
  /**
   * A replay stops at its first difference. With a live role there may be several, because the run goes on
   * with the recorded decision, and each of the live role's decisions is compared.
   */
  differences: Difference[];
  /**
   * For each role and each part of its prompt that has changed since the recording, the first attempt that
   * shows the change.
   */
  changed_prompts: { role: Role; part: "system" | "brief" | "tools" | "model"; attempt_id: string }[];
  /**
   * Whether the recorded run was cancelled, timed out or unfinished. Such a run is replayed only up to that
   * point.
   */
  is_partial: boolean;
  live?: { decisions: number; usage: Usage };
}

const NO_TOOLS = { tools: [], problems: [], warnings: [] };

/**
 * Replays a recording, and returns how the replay differed. `bus` must be empty, and nothing else may use it.
 */
export async function replayRecording(
  recording: Recording,
  { bus, signal, live }: { bus: Transport; signal: AbortSignal; live?: LiveRole },
) {
  const { run_id, blobs, catalogues, journals } = recording;
  for (const [name, data] of Object.entries(blobs)) await bus.blobs.put(name, Buffer.from(data, "base64"));
  for (const [name, catalogue] of Object.entries({ [DEFAULT_SPECIALIST]: NO_TOOLS, ...catalogues }))
    await storeCatalogue(bus, { ...catalogue, starting: false }, name);
  for (const { entries, ...address } of journals)
    if (address.run_id !== run_id && entries.length > 0) await writeJournal(bus, address, entries);

  const services = new InProcessServices(bus, run_id, signal);
  return new Playback(recording, { services, bus, signal, live }).play().finally(() => services.close());
}

interface PlaybackDeps {
  services: InProcessServices;
  bus: Transport;
  signal: AbortSignal;
  live: LiveRole | undefined;
}

const isStop = ({ type }: RunEvent) => type === "cancel_called" || type === "stop_called";

function wasReadInParts(journal: JournalEntry[], { outcome }: Report): boolean {
  return (
    outcome.type === "evidence_too_large" ||
    journal.some((entry) => entry.type === "prompt" && entry.text.startsWith("<part>"))
  );
}

/**
 * Gives the services each recorded input in the recorded order, and compares what they decide with the
 * recording.
 */
class Playback {
  readonly #recording: Recording;
  readonly #deps: PlaybackDeps;
  readonly #result: ReplayResult;

  constructor(recording: Recording, deps: PlaybackDeps) {
    this.#recording = recording;
    this.#deps = deps;
    const live = deps.live && { decisions: 0, usage: NO_USAGE };
    this.#result = {
      run_id: recording.run_id,
      tasks: 0,
      differences: [],
      changed_prompts: [],
      is_partial: true,
      live,
    };
  }

  async play(): Promise<ReplayResult> {
    const result = this.#result;
    for (const entry of this.#recording.log) {
      this.#deps.signal.throwIfAborted();
      const stopIndex = entry.events.findIndex(isStop);
      const recorded = stopIndex < 0 ? entry.events : entry.events.slice(0, stopIndex);
      const replayed = await this.#replayEntry({ at: entry.at, events: recorded });
      if (replayed === "deviated") return result;
      if (replayed && !this.#compareEvents(recorded, stopIndex < 0 ? replayed : replayed.slice(0, stopIndex)))
        return result;
      if (stopIndex >= 0) return result;
    }
    return { ...result, is_partial: !this.#deps.services.run?.ending };
  }

  async #replayEntry(entry: {
    at: string;
    events: RunEvent[];
  }): Promise<RunEvent[] | "deviated" | undefined> {
    const { services, live } = this.#deps;
    const [first] = entry.events;
    if (!first) return undefined;
    if (first.type === "run_started") {
      const liveSettings = live && { blueprint: live.blueprint, prices: { ...live.prices, ...first.prices } };
      return services.sendInput(startInputFrom({ ...first, ...liveSettings }, entry), entry);
    }
    if (!services.run) throw new InputError("The recording does not begin with the start of a run.");
    if (first.type !== "task_reported") {
      const input = inputFrom(first, services.run, entry.at);
      return input && services.sendInput(input, entry);
    }
    const task = services.run.awaited_tasks.find(({ task_id }) => task_id === first.task_id);
    if (!task) return [];
    const report = await this.#replayTask(task, { ...first, run_id: services.run.run_id });
    return report
      ? services.sendInput({ type: "report", role: ROLE_OF_TASK[task.kind], report }, entry)
      : "deviated";
  }

  /** Returns the task's report, or `undefined` if the role did something other than what was recorded. */
  async #replayTask(task: TaskRef, loggedReport: Omit<Report, "outcome">): Promise<Report | undefined> {
    const { services, live } = this.#deps;
    const role = ROLE_OF_TASK[task.kind];
    const player = new TaskPlayer(
      recordedEntriesOfTask(this.#journalOf(task), task.task_id),
      this.#catalogueFor(task),
    );
    const recorded = player.report ?? {
      ...loggedReport,
      outcome: { type: "fault", reason: "It became a dead letter." },
    };
    const isDecision = recorded.outcome.type !== "fault" && recorded.outcome.type !== "paused";
    this.#result.tasks++;
    // A fault came from outside Tercet, so its recorded report is used as it is. The executor's task is still
    // replayed, because only an executor carries on after a fault, and needs its journal for that.
    if (!player.report || (recorded.outcome.type === "fault" && role !== "executor")) return recorded;
    if (live?.role === role && task.kind !== "merge_check")
      return isDecision ? this.#askLiveRole(task, { player, recorded, model: live.model }) : recorded;
    // A recording has neither the model's window nor all of a command's output, and those decide where evidence is cut.
    if (role === "critic" && wasReadInParts(this.#journalOf(task), recorded))
      return this.#aboutReplayedResult(task, recorded);

    const report = await services.runTask(task, player);
    await this.#readAndComparePrompts(task);
    const { deviation } = player;
    if (deviation)
      this.#result.differences.push({ where: `the ${role} at ${task.attempt_id}`, ...deviation });
    return deviation ? undefined : report;
  }

  async #askLiveRole(
    task: TaskRef,
    { player, recorded, model }: { player: TaskPlayer; recorded: Report; model: Model },
  ): Promise<Report> {
    const { services } = this.#deps;
    const { outcome, usage } = await services.runTask(task, {
      ...player,
      model,
    });
    if (outcome.type === "fault")
      throw new InputError(`The live ${ROLE_OF_TASK[task.kind]} gave no answer. ${outcome.reason}`);
    const { live = { decisions: 0, usage }, differences } = this.#result;
    this.#result.live = { decisions: live.decisions + 1, usage: addUsage(live.usage, usage) };
    const [recordedValue, { decision, why }] = [decisionIn(recorded.outcome).decision, decisionIn(outcome)];
    if (findFirstMismatch(recordedValue, decision))
      differences.push({
        where: `the ${ROLE_OF_TASK[task.kind]} at ${task.attempt_id}`,
        recorded: recordedValue,
        replayed: decision,
        why,
      });
    return this.#aboutReplayedResult(task, recorded);
  }

  /** A verdict names the hash of its result, and a replayed result differs from the recorded one in its times. */
  #aboutReplayedResult(task: TaskRef, recorded: Report): Report {
    const { run } = this.#deps.services;
    if (recorded.outcome.type !== "verdict" || !run) return recorded;
    const result_hash = hashOf(stepOf(run, task.step_id).attempts.at(-1)?.result);
    return {
      ...recorded,
      outcome: { type: "verdict", verdict: { ...recorded.outcome.verdict, result_hash } },
    };
  }

  #compareEvents(recorded: RunEvent[], replayed: RunEvent[]): boolean {
    const [first] = recorded;
    const after =
      first?.type === "task_reported" ? ` after ${first.task_id.split(".").slice(1, 3).join(" ")}` : "";
    for (let index = 0; index < Math.max(recorded.length, replayed.length); index++) {
      const [recordedValue, replayedValue] = [recorded[index], replayed[index]];
      const mismatch = findFirstMismatch(
        recordedValue && behaviourOf(recordedValue),
        replayedValue && behaviourOf(replayedValue),
      );
      if (!mismatch) continue;
      const { path, ...values } = mismatch;
      const what = path.length > 0 ? [recordedValue?.type, ...path].join(".") : "the decision";
      this.#result.differences.push({ where: `${what}${after}`, ...values });
      return false;
    }
    return true;
  }

  async #readAndComparePrompts(task: TaskRef): Promise<void> {
    const { attempt_id } = task;
    const role = ROLE_OF_TASK[task.kind];
    const replayedJournal = await readJournal(this.#deps.bus, {
      run_id: this.#recording.run_id,
      role,
      attempt_id,
    });
    const [recordedValue, replayedValue] = [this.#journalOf(task), replayedJournal].map((journal) =>
      journal.findLast((entry) => entry.type === "prompt"),
    );
    const changedPrompts = this.#result.changed_prompts;
    for (const [part, field] of [
      ["system", "system"],
      ["brief", "preamble"],
      ["brief", "text"],
      ["tools", "tools"],
      ["model", "model"],
    ] as const) {
      if (
        canonicalJson(recordedValue?.[field]) !== canonicalJson(replayedValue?.[field]) &&
        !changedPrompts.some((change) => change.role === role && change.part === part)
      )
        changedPrompts.push({ role, part, attempt_id });
    }
  }

  #journalOf({ kind, attempt_id }: TaskRef) {
    const { run_id, journals } = this.#recording;
    const isTaskJournal = (journal: (typeof journals)[number]) =>
      journal.run_id === run_id && journal.role === ROLE_OF_TASK[kind] && journal.attempt_id === attempt_id;
    return journals.find(isTaskJournal)?.entries ?? [];
  }

  #catalogueFor({ step_id }: TaskRef) {
    const { run } = this.#deps.services;
    const specialist = run && step_id ? specialistOf(stepOf(run, step_id).step) : DEFAULT_SPECIALIST;
    return new Map(Object.entries(this.#recording.catalogues)).get(specialist) ?? NO_TOOLS;
  }
}
