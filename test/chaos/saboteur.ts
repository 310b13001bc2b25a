import { sleep } from "@tercet/base";
import { vi } from "vitest";
import { SERVICES } from "../support/stack.ts";

export const LEASE_MS = 2_000;
/** Up to twice the lease, so that some frozen workers are replaced and some are not. */
export const LONGEST_FREEZE_MS = 2 * LEASE_MS;

/** Long enough for the cluster to elect other leaders, and for a client to give up on its connection. */
const LONGEST_PARTITION_MS = 16_000;
const LONGEST_DELAY_MS = 1_500;

const SIGNALS = ["SIGKILL", "SIGSTOP"];
const PARTITIONS = ["cut", "one_way", "slow"];

/** Kills and freezes real processes, and replaces those that it kills. Given a network, it breaks links too. */
export class Saboteur {
  tally = {};
  #busy = new Set();
  #healing = [];

  #machines = 0;

  constructor({ stack, broker, network, random }) {
    Object.assign(this, { stack, broker, network, random });
  }

  /** Starts a service on a machine of its own. */
  async launch(service) {
    const machine = `machine${this.#machines++}`;
    const env = this.network && { NATS_URL: await this.broker.urlFor(machine) };
    return Object.assign(this.stack.launch(service, env), { machine });
  }

  /** Resolves once the blow has landed. The victim recovers in its own time. */
  async strike() {
    const { random } = this;
    const target = random.choose([...SERVICES, "executor", "nats-server"]);
    const kind = random.choose(this.network ? [...SIGNALS, ...PARTITIONS] : SIGNALS);
    const victim = await (target === "nats-server" ? this.#natsVictim() : this.#serviceVictim(target));
    this.tally[target] ??= {};
    this.tally[target][kind] = (this.tally[target][kind] ?? 0) + 1;
    this.#busy.add(victim.id);
    const blows = {
      SIGKILL: victim.replace,
      SIGSTOP: () => freeze(victim.pid, random.next() * LONGEST_FREEZE_MS),
    };
    const blow = blows[kind]?.() ?? this.#partition(victim.machine, kind);
    // It is left alone for a while, so that every freeze is a separate one.
    this.#healing.push(blow.then(() => sleep(500)).then(() => this.#busy.delete(victim.id)));
  }

  healed() {
    return Promise.all(this.#healing);
  }

  /** A service loses every node. A node loses one or both of the others, while clients still reach it. */
  async #partition(machine, kind) {
    const { random, network, broker } = this;
    const others = broker.nodeNames.filter((name) => name !== machine);
    const isNode = broker.nodeNames.includes(machine);
    const sides = [[machine], isNode && random.chance(0.3) ? [random.choose(others)] : others];
    const both = [sides, sides.toReversed()];
    const delayMs = kind === "slow" ? random.next() * LONGEST_DELAY_MS : undefined;
    const directions = kind === "one_way" ? [random.choose(both)] : both;
    const mends = directions.map(([senders, receivers]) => network.disturb(senders, receivers, delayMs));
    await sleep(random.next() * LONGEST_PARTITION_MS);
    for (const mend of mends) mend();
  }

  async #serviceVictim(service) {
    const { stack } = this;
    const isFit = (running) =>
      running.service === service &&
      running.code === undefined &&
      !this.#busy.has(running) &&
      running.stdout.includes('"ready"');
    const running = await vi.waitUntil(() => this.random.choose(stack.processes.filter(isFit)), {
      timeout: 120_000,
    });
    return {
      id: running,
      pid: running.child.pid,
      machine: running.machine,
      replace: () => running.stop("SIGKILL").then(() => this.launch(service)),
    };
  }

  async #natsVictim() {
    await vi.waitUntil(() => !this.#busy.has("nats"), { timeout: 120_000 });
    const node = await this.broker.nextVictim(this.random);
    const replace = async () => {
      await node.kill();
      await sleep(this.random.next() * LEASE_MS);
      await node.start();
    };
    return { id: "nats", pid: node.running.pid, machine: node.name, replace };
  }
}

async function freeze(pid, ms) {
  process.kill(pid, "SIGSTOP");
  await sleep(ms);
  process.kill(pid, "SIGCONT");
}
