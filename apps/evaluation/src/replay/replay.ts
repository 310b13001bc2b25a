import { readJournal, storeCatalogue, type Transport } from "@tercet/bus";
import {
  addUsage,
  type Blueprint,
  canonicalJson,
  DEFAULT_SPECIALIST,
  hashOf,
  InputError,
  type Json,
  NO_USAGE,
  type Prices,
  type Recording,
  type Report,
  ROLE_OF,
  type Role,
  type RunEvent,
  specialistOf,
  stepOf,
  type TaskRef,
  type Usage,
} from "@tercet/contracts";
import type { Model } from "@tercet/model";
import { Rig, writeJournal } from "../in-process-services.ts";
import { behaviourOf, decisionIn, firstMismatch } from "./behaviour.ts";
import { inputFrom, startFrom } from "./inputs.ts";
import { Player, partOf } from "./task-player.ts";

export interface Live {
  role: "planner" | "critic";
  model: Model;
  /** The recorded blueprint with that role's new settings. */
  blueprint: Blueprint;
  prices: Prices;
}

export interface Difference {
  /** A task, an event, or a field of one. */
  where: string;
  recorded: Json;
  replayed: Json;
  /** A live role's own words. */
  why?: string;
}

export interface Replay {
  run_id: string;
  tasks: number;
  /** At most one, unless a role is live: the run then keeps to its record, so each of that role's decisions is compared. */
  differences: Difference[];
  /** The first attempt of each role whose model is now told something else, and in which part. */
  changed_prompts: { role: Role; part: "system" | "brief" | "tools" | "model"; attempt_id: string }[];
  /** The recorded run was cancelled, timed out or unfinished, so it is played only that far. */
  is_partial: boolean;
  live?: { decisions: number; usage: Usage };
}

const NO_TOOLS = { tools: [], problems: [], warnings: [] };

/** `bus` must be empty, and the replay's own. */
export async function replay(
  recording: Recording,
  { bus, signal, live }: { bus: Transport; signal: AbortSignal; live?: Live },
) {
  const { run_id, blobs, catalogues, journals } = recording;
  for (const [name, data] of Object.entries(blobs)) await bus.blobs.put(name, Buffer.from(data, "base64"));
  for (const [name, catalogue] of Object.entries({ [DEFAULT_SPECIALIST]: NO_TOOLS, ...catalogues }))
    await storeCatalogue(bus, { ...catalogue, starting: false }, name);
  for (const { entries, ...address } of journals)
    if (address.run_id !== run_id && entries.length > 0) await writeJournal(bus, address, entries);

  const rig = new Rig(bus, run_id, signal);
  return new Playback(recording, { rig, bus, signal, live }).play().finally(() => rig.close());
}

interface Stage {
  rig: Rig;
  bus: Transport;
  signal: AbortSignal;
  live: Live | undefined;
}

const isStop = ({ type }: RunEvent) => type === "cancel_called" || type === "stop_called";

/** Gives the services each recorded input in its recorded order, and holds what they decide against the record. */
class Playback {
  readonly #recording: Recording;
  readonly #stage: Stage;
  readonly #result: Replay;

  constructor(recording: Recording, stage: Stage) {
    this.#recording = recording;
    this.#stage = stage;
    const live = stage.live && { decisions: 0, usage: NO_USAGE };
    this.#result = {
      run_id: recording.run_id,
      tasks: 0,
      differences: [],
      changed_prompts: [],
      is_partial: true,
      live,
    };
  }

  async play(): Promise<Replay> {
    const result = this.#result;
    for (const entry of this.#recording.log) {
      this.#stage.signal.throwIfAborted();
      const stop = entry.events.findIndex(isStop);
      const recorded = stop < 0 ? entry.events : entry.events.slice(0, stop);
      const replayed = await this.#decide({ at: entry.at, events: recorded });
      if (replayed === "departed") return result;
      if (replayed && !this.#agree(recorded, stop < 0 ? replayed : replayed.slice(0, stop))) return result;
      if (stop >= 0) return result;
    }
    return { ...result, is_partial: !this.#stage.rig.run?.ending };
  }

  async #decide(entry: { at: string; events: RunEvent[] }): Promise<RunEvent[] | "departed" | undefined> {
    const { rig, live } = this.#stage;
    const [first] = entry.events;
    if (!first) return undefined;
    if (first.type === "run_started") {
      const recast = live && { blueprint: live.blueprint, prices: { ...live.prices, ...first.prices } };
      return rig.give(startFrom({ ...first, ...recast }, entry));
    }
    if (!rig.run) throw new InputError("The recording does not begin with the start of a run.");
    if (first.type !== "task_reported") {
      const input = inputFrom(first, rig.run);
      return input && rig.give(input);
    }
    const task = rig.run.awaited.find(({ task_id }) => task_id === first.task_id);
    if (!task) return [];
    const report = await this.#reportOf(task, { ...first, run_id: rig.run.run_id });
    return report ? rig.give({ type: "report", role: ROLE_OF[task.kind], report }) : "departed";
  }

  /** `undefined` if the role has left the record. */
  async #reportOf(task: TaskRef, logged: Omit<Report, "outcome">): Promise<Report | undefined> {
    const { rig, live } = this.#stage;
    const role = ROLE_OF[task.kind];
    const player = new Player(partOf(this.#journalOf(task), task.task_id), this.#catalogueFor(task));
    const recorded = player.report ?? {
      ...logged,
      outcome: { type: "fault", reason: "It became a dead letter." },
    };
    const isDecision = recorded.outcome.type !== "fault" && recorded.outcome.type !== "paused";
    this.#result.tasks++;
    // A fault was the world's doing. Only an executor carries on from one, and so needs its journal.
    if (!player.report || (recorded.outcome.type === "fault" && role !== "executor")) return recorded;
    if (live?.role === role)
      return isDecision ? this.#askLive(task, { player, recorded, model: live.model }) : recorded;

    const report = await rig.perform(task, player);
    await this.#comparePrompts(task);
    const { departure } = player;
    if (departure)
      this.#result.differences.push({ where: `the ${role} at ${task.attempt_id}`, ...departure });
    return departure ? undefined : report;
  }

  async #askLive(
    task: TaskRef,
    { player, recorded, model }: { player: Player; recorded: Report; model: Model },
  ): Promise<Report> {
    const { rig } = this.#stage;
    const { outcome, usage } = await rig.perform(task, {
      model,
      toolbox: player.toolbox,
      findClaims: player.findClaims,
      command: player.command,
    });
    if (outcome.type === "fault")
      throw new InputError(`The live ${ROLE_OF[task.kind]} gave no answer. ${outcome.reason}`);
    const { live = { decisions: 0, usage }, differences } = this.#result;
    this.#result.live = { decisions: live.decisions + 1, usage: addUsage(live.usage, usage) };
    const [was, { decision, why }] = [decisionIn(recorded.outcome).decision, decisionIn(outcome)];
    if (firstMismatch(was, decision))
      differences.push({
        where: `the ${ROLE_OF[task.kind]} at ${task.attempt_id}`,
        recorded: was,
        replayed: decision,
        why,
      });

    if (recorded.outcome.type !== "verdict" || !rig.run) return recorded;
    const result_hash = hashOf(stepOf(rig.run, task.step_id).attempts.at(-1)?.result);
    return {
      ...recorded,
      outcome: { type: "verdict", verdict: { ...recorded.outcome.verdict, result_hash } },
    };
  }

  #agree(recorded: RunEvent[], replayed: RunEvent[]): boolean {
    const [first] = recorded;
    const after =
      first?.type === "task_reported" ? ` after ${first.task_id.split(".").slice(1, 3).join(" ")}` : "";
    for (let index = 0; index < Math.max(recorded.length, replayed.length); index++) {
      const [was, is] = [recorded[index], replayed[index]];
      const mismatch = firstMismatch(was && behaviourOf(was), is && behaviourOf(is));
      if (!mismatch) continue;
      const { path, ...values } = mismatch;
      const what = path.length > 0 ? [was?.type, ...path].join(".") : "the decision";
      this.#result.differences.push({ where: `${what}${after}`, ...values });
      return false;
    }
    return true;
  }

  async #comparePrompts(task: TaskRef): Promise<void> {
    const { attempt_id } = task;
    const role = ROLE_OF[task.kind];
    const now = await readJournal(this.#stage.bus, { run_id: this.#recording.run_id, role, attempt_id });
    const [was, is] = [this.#journalOf(task), now].map((journal) =>
      journal.findLast((entry) => entry.type === "prompt"),
    );
    const changed = this.#result.changed_prompts;
    for (const [part, field] of [
      ["system", "system"],
      ["brief", "text"],
      ["tools", "tools"],
      ["model", "model"],
    ] as const) {
      if (
        canonicalJson(was?.[field]) !== canonicalJson(is?.[field]) &&
        !changed.some((known) => known.role === role && known.part === part)
      )
        changed.push({ role, part, attempt_id });
    }
  }

  #journalOf({ kind, attempt_id }: TaskRef) {
    const { run_id, journals } = this.#recording;
    const isIt = (one: (typeof journals)[number]) =>
      one.run_id === run_id && one.role === ROLE_OF[kind] && one.attempt_id === attempt_id;
    return journals.find(isIt)?.entries ?? [];
  }

  #catalogueFor({ step_id }: TaskRef) {
    const { run } = this.#stage.rig;
    const specialist = run && step_id ? specialistOf(stepOf(run, step_id).step) : DEFAULT_SPECIALIST;
    return new Map(Object.entries(this.#recording.catalogues)).get(specialist) ?? NO_TOOLS;
  }
}
