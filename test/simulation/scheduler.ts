import { AsyncResource } from "node:async_hooks";
import { BusError } from "@tercet/bus";
import { onTheBus } from "./machines.ts";

/**
 * Every effect of every process waits here, and happens only when it is chosen. So the order of events,
 * and what is lost on the way, follow from the seed alone.
 */
export class Scheduler {
  waiting = [];
  /** How many more requests may go wrong. It runs out, so that every schedule can end. */
  mishaps = 0;

  constructor(random) {
    this.random = random;
  }

  /** Lets one effect happen, if any can. */
  step() {
    const ready = this.waiting.filter(
      ({ owner, isReady }) => owner?.state !== "frozen" && (isReady?.() ?? true),
    );
    const chosen = this.random.choose(ready);
    if (!chosen) return false;
    this.waiting.splice(this.waiting.indexOf(chosen), 1);
    chosen.happen();
    return true;
  }

  /** A dead process hears nothing more, but a request that it had already sent may still arrive. */
  crash(process) {
    process.state = "dead";
    const sent = this.waiting.filter(
      ({ owner, orphaned }) => owner === process && orphaned && this.random.chance(0.5),
    );
    this.waiting = this.waiting.filter(({ owner }) => owner !== process);
    for (const { orphaned, label } of sent) this.waiting.push({ happen: orphaned, label });
  }

  /** An effect and its reply are separate events, and a process can die or freeze between them. */
  request(owner, effect, { label, isReady, failure } = {}) {
    return new Promise((resolve, reject) => {
      if (owner.state === "dead") return;
      const attempt = () => {
        try {
          const value = effect();
          return () => resolve(value);
        } catch (error) {
          return () => reject(error);
        }
      };
      const happen = () => {
        if (failure && this.#goesWrong()) {
          // The caller gives up. The request had no effect, or had it, or will have it later.
          this.random.choose([() => {}, attempt, () => this.waiting.push({ happen: attempt, label })])();
          return reject(failure());
        }
        const reply = attempt();
        if (this.random.chance(0.7)) reply();
        else this.waiting.push({ owner, happen: reply });
      };
      this.waiting.push({ owner, label, isReady, happen, orphaned: isReady ? undefined : attempt });
    });
  }

  /** The connection of one process to the bus. */
  wireFor(owner) {
    const onOwnMachine = AsyncResource.bind((effect) => effect());
    return {
      // A process hears a message late if it is frozen, and never if it has died.
      hear: (effect) =>
        owner.state !== "dead" && this.waiting.push({ owner, happen: () => onOwnMachine(effect) }),
      request: (effect) => this.request(owner, effect, { failure: () => new BusError("timed out") }),
      tell: (effect) => owner.state === "up" && !this.#goesWrong() && onTheBus(effect),
      when: (isReady, effect, signal) =>
        this.request(owner, effect, { isReady: () => isReady() || signal.aborted }),
      choose: this.random.choose,
    };
  }

  #goesWrong() {
    return this.mishaps > 0 && this.random.chance(0.03) && this.mishaps-- > 0;
  }
}
