import { setMaxListeners } from "node:events";
import { setImmediate } from "node:timers/promises";
import { sleep } from "@tercet/base";
import { consumeQueue, ignoreBusError, QUEUES, StopWatcher } from "@tercet/bus";
import * as critic from "@tercet/critic";
import * as executor from "@tercet/executor";
import * as orchestrator from "@tercet/orchestrator";
import * as planner from "@tercet/planner";
import { Metrics } from "@tercet/runtime";
import { vi } from "vitest";

export const LEASE_MS = 900;
const TICK_MS = 300;
const MAX_STEPS = 20_000;
const SERVICES = ["orchestrator", "orchestrator", "planner", "executor", "executor", "critic"];
const ALARM_INTERVAL_MS = 1_200;

const silent = { child: () => silent, debug() {}, info() {}, warn() {} };

/** A world's processes, on the real handlers, rules and worker loop, and the faults that strike them. */
export class Fleet {
  faults = [];
  /** How many were crashed, frozen or stopped. */
  orchestratorsStruck = 0;
  #world;
  #processes = [];

  constructor(world) {
    this.#world = world;
  }

  /** Plays until the world is done and the queues are empty, or until it is plain that this will never be. */
  async play({ attend, isDone, maxSteps = MAX_STEPS }) {
    const { machines, random, scheduler } = this.#world;
    for (const [index, service] of SERVICES.entries()) {
      const isOld = machines.areMixed && SERVICES[index + 1] === service;
      this.#start({ service, isOld, worker: `${service}${index}` });
    }
    scheduler.mishaps = random.choose([0, 2, 6]);
    this.hasMishaps = scheduler.mishaps > 0;
    const faultBudget = random.choose([2, 5, 10]);
    for (let steps = 0, idleTicks = 0; steps < maxSteps && idleTicks < 60; steps++) {
      await setImmediate();
      attend();
      if (isDone() && this.queued().length === 0) break;
      if (this.faults.length < faultBudget && random.chance(this.#world.faultChance ?? 0.05))
        this.#injectFault();
      else if (!random.chance(0.01) && scheduler.step()) idleTicks = 0;
      else {
        vi.advanceTimersByTime(TICK_MS);
        idleTicks++;
      }
    }
  }

  queued() {
    return Object.values(QUEUES)
      .flat()
      .flatMap((queue) => this.#world.bus.on(queue));
  }

  #start(place) {
    this.#world.machines.onNewMachine(() => this.#boot(place));
  }

  #boot({ service, isOld, worker }) {
    const world = this.#world;
    const process = {
      service,
      isOld,
      worker,
      state: "up",
      stopping: new AbortController(),
      giveUp: new AbortController(),
    };
    const { signal } = process.stopping;
    setMaxListeners(0, signal, process.giveUp.signal);
    const bus = world.sabotage(world.bus.connect(world.scheduler.wireFor(process)), service);
    const context = {
      bus,
      log: silent,
      worker,
      slots: world.slots ?? 2,
      signal,
      giveUpSignal: process.giveUp.signal,
      stops: new StopWatcher(bus),
      metrics: new Metrics(service, []),
    };
    if (service === "executor" && world.listensForStops()) void context.stops.listen(signal);
    const model = world.modelFor(process);
    const handlers = {
      orchestrator: () => this.#bootOrchestrator(process, context),
      planner: () => planner.createHandlers(context, model),
      executor: () => {
        const { catalogue, leaveToPeer } = world.machines.executorSetup(process, context);
        return executor.createHandlers(context, {
          model,
          toolbox: world.toolboxFor(process, catalogue),
          leaveToPeer,
        });
      },
      critic: () => critic.createHandlers(context, { model }),
    }[service]();
    // Notices stay in their queue, where they can be counted.
    for (const [queue, handler] of Object.entries(handlers).filter(([queue]) =>
      QUEUES[service].includes(queue),
    ))
      void consumeQueue(bus, { service, queue, slots: 2, signal, ...handler, warn() {}, onHealth() {} });
    this.#processes.push(process);
  }

  /** Only a world with `sharing` queues its runs. The dispatcher's polling would take most of the others' steps. */
  #bootOrchestrator(process, context) {
    const { machines, blueprints, needsAlarms, sharing } = this.#world;
    const [config, { otherConfigs }] = machines.orchestratorSetup(process, context, blueprints);
    // A process that replaces another shares its name here, but is handed none of its reports.
    const issuer = `${context.worker}-${this.#processes.length}`;
    const gate = sharing && new orchestrator.RunGate(context.bus, sharing.limits, () => sharing.window);
    const runs = new orchestrator.Runs(context, { webhooks: config.webhooks, otherConfigs, gate, issuer });
    const alarms = new orchestrator.DueTimeWatcher(context.bus);
    const dispatcher = gate && new orchestrator.Dispatcher(gate, runs, context);
    if (needsAlarms) void repeat(() => alarms.sendDueTicks(), context);
    if (dispatcher) void repeat(() => dispatcher.serve(), context);
    const handlers = orchestrator.createHandlers(context, config, { runs, otherConfigs });
    void repeat(() => orchestrator.serveHandovers(handlers, { ...context, worker: issuer }), context);
    return handlers;
  }

  #injectFault() {
    const { bus, random, scheduler } = this.#world;
    const live = this.#processes.filter(({ state, stopping }) => state === "up" && !stopping.signal.aborted);
    // A process in the middle of something is the more interesting victim.
    const busy = live.filter((process) =>
      scheduler.waiting.some(({ owner, isReady }) => owner === process && !isReady),
    );
    const victim = random.choose(busy.length > 0 ? busy : live);
    const message = random.choose(this.queued());
    const later = (act) => setTimeout(act, random.next() * 3 * LEASE_MS);
    const faults = {
      crash: () => {
        scheduler.crash(victim);
        this.#start(victim);
      },
      freeze: () => {
        victim.state = "frozen";
        later(() => Object.assign(victim, { state: "up" }));
      },
      stop: () => {
        victim.stopping.abort();
        later(() => victim.giveUp.abort());
        this.#start(victim);
      },
      duplicate: () =>
        later(
          () =>
            this.#world.wouldBeNewGoal?.(message) ||
            bus.store(message.subject, message.body, { headers: message.headers }),
        ),
      redeliver: () => Object.assign(message, { dueAt: 0 }),
      recreateConsumer: () =>
        this.queued().map((queued) => Object.assign(queued, { dueAt: 0, deliveries: 0 })),
      forgetIds: () => {
        for (const { ids } of bus.streams.values()) ids.clear();
      },
    };
    const kinds = [
      ...(victim ? ["crash", "crash", "freeze", "stop"] : []),
      ...(message ? ["duplicate", "redeliver", "recreateConsumer"] : []),
      "forgetIds",
    ];
    this.faults.push(random.choose(kinds));
    if (victim?.service === "orchestrator" && ["crash", "freeze", "stop"].includes(this.faults.at(-1)))
      this.orchestratorsStruck++;
    faults[this.faults.at(-1)]();
  }
}

async function repeat(job, { bus, signal }) {
  for (; !signal.aborted; await sleep(ALARM_INTERVAL_MS, signal))
    await bus.clock.sync().then(job).catch(ignoreBusError);
}
