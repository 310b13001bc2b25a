import { pause } from "@tercet/bus";
import { vi } from "vitest";
import { SERVICES } from "../support/stack.ts";

export const LEASE_MS = 2_000;
/** Up to twice the lease, so that some frozen workers are replaced and some are not. */
export const LONGEST_FREEZE_MS = 2 * LEASE_MS;

/** Kills and freezes real processes, and replaces those that it kills. */
export class Saboteur {
  tally = {};
  #busy = new Set();
  #healing = [];

  constructor({ stack, broker, random }) {
    Object.assign(this, { stack, broker, random });
  }

  /** Resolves once the blow has landed. The victim recovers in its own time. */
  async strike() {
    const { random } = this;
    const target = random.choose([...SERVICES, "executor", "nats-server"]);
    const signal = random.choose(["SIGKILL", "SIGSTOP"]);
    const victim = await (target === "nats-server" ? this.#natsVictim() : this.#serviceVictim(target));
    this.tally[target] ??= { SIGKILL: 0, SIGSTOP: 0 };
    this.tally[target][signal]++;
    this.#busy.add(victim.id);
    const blow =
      signal === "SIGKILL" ? victim.replace() : freeze(victim.pid, random.next() * LONGEST_FREEZE_MS);
    // It is left alone for a while, so that every freeze is a separate one.
    this.#healing.push(blow.then(() => pause(500)).then(() => this.#busy.delete(victim.id)));
  }

  healed() {
    return Promise.all(this.#healing);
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
      replace: () => running.stop("SIGKILL").then(() => stack.launch(service)),
    };
  }

  async #natsVictim() {
    await vi.waitUntil(() => !this.#busy.has("nats"), { timeout: 120_000 });
    const node = await this.broker.nextVictim(this.random);
    const replace = async () => {
      await node.kill();
      await pause(this.random.next() * LEASE_MS);
      await node.start();
    };
    return { id: "nats", pid: node.running.pid, replace };
  }
}

async function freeze(pid, ms) {
  process.kill(pid, "SIGSTOP");
  await pause(ms);
  process.kill(pid, "SIGCONT");
}
