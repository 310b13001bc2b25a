import { AsyncLocalStorage } from "node:async_hooks";
import { Peers, PRESENCE_INTERVAL_MS, subjects } from "@tercet/bus";
import * as executor from "@tercet/executor";
import { OtherConfigs } from "@tercet/orchestrator";
import { DEFAULT_PRICES } from "../../packages/config/src/prices.ts";
import { skewDate } from "../support/skewed-clock.mjs";
import { FORMAT, json } from "./person.ts";

const HOUR_MS = 3_600_000;
const SKEWS_MS = [0, 30_000, -30_000, HOUR_MS, -HOUR_MS];
export const NEW_BLUEPRINT = "new";
export const NEW_WEBHOOK = "new";

const aheadMs = new AsyncLocalStorage();

/** Acts by the bus's clock, whichever machine asks. */
export const onTheBus = (act) => aheadMs.run(0, act);

/** What the machines of a fleet disagree about: the time, and which config is in force. */
export class Machines {
  #presences = new Map();

  constructor(world) {
    this.world = world;
    this.areSkewed = world.random.chance(0.4);
    /** Then the first orchestrator lacks a blueprint and a webhook, and the first executor all tools that write. */
    this.areMixed = world.random.chance(0.3);
  }

  /** Gives a function that ends it. */
  start() {
    if (this.areMixed) setInterval(() => this.#announce(), PRESENCE_INTERVAL_MS);
    if (!this.areSkewed) return () => {};
    const undo = skewDate(() => aheadMs.getStore() ?? 0);
    return () => {
      undo();
      aheadMs.disable();
    };
  }

  /** All that follows from `act` sees the time of one machine. */
  onNewMachine(act) {
    return this.areSkewed ? aheadMs.run(this.world.random.choose(SKEWS_MS), act) : act();
  }

  orchestratorSetup({ isOld }, context, blueprints) {
    const config_hash = isOld ? "old" : "new";
    const webhooks = this.areMixed && !isOld ? { [NEW_WEBHOOK]: ["run_ended"] } : {};
    const peers = this.#join(context, { service: "orchestrator", config_hash, webhooks });
    const config = {
      get blueprints() {
        return new Map([...blueprints].filter(([name]) => !isOld || name !== NEW_BLUEPRINT));
      },
      prices: DEFAULT_PRICES,
      access: new Map(),
      webhooks: new Map(Object.entries(webhooks).map(([name, events]) => [name, { events }])),
    };
    return [config, { otherConfigs: new OtherConfigs(context, peers, config_hash) }];
  }

  executorSetup({ isOld }, context) {
    const { catalogue: whole } = this.world;
    const catalogue = isOld
      ? { ...whole, tools: whole.tools.filter(({ effect }) => effect === "read") }
      : whole;
    const own = executor.advertisedToolsOf(catalogue, []);
    const peers = this.#join(context, { service: "executor", specialists: ["default"], ...own });
    const leaveToPeer = (task, message) =>
      executor.leaveForPeerWithBetterTools({ task, message }, { own, peers, clock: context.bus.clock });
    return { catalogue, leaveToPeer };
  }

  #join(context, presence) {
    const { worker } = context;
    if (!this.areMixed) return { list: async () => [] };
    this.#presences.set(worker, { ...presence, worker, slots: 2, leaving: false });
    onTheBus(() => this.#announce());
    return new Peers(context, presence.service);
  }

  /** A process that replaces another takes its name, so these are the ones that run. */
  #announce() {
    const { bus } = this.world;
    bus.drop("presence", () => true);
    for (const [worker, presence] of this.#presences)
      bus.store(subjects.presence(presence.service, worker), json(presence), FORMAT);
  }
}
