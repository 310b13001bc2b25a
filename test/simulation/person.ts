import { lastToken, subjects } from "@tercet/bus";
import { foldEntry } from "@tercet/contracts";
import { answerTo } from "../support/payments.ts";

export const FORMAT = { headers: { "Tercet-Format": "1" } };
export const json = (value) => Buffer.from(JSON.stringify(value));

/** Answers what the inbox shows, sometimes twice at once. May cancel or dawdle, and retries a run that did not succeed. */
export class Person {
  /** By id, the first run first. */
  runs = new Map();
  commandIds = [];
  #world;
  #sent = new Set();
  #entriesRead = 0;

  constructor(world) {
    this.#world = world;
  }

  get latest() {
    return [...this.runs.values()].at(-1);
  }

  get isDone() {
    return (
      this.latest?.ending !== undefined && (this.runs.size > 1 || this.latest.ending.status === "succeeded")
    );
  }

  attend() {
    const { bus, random, twist, runId } = this.#world;
    const log = bus.stream("events").messages;
    for (; this.#entriesRead < log.length; this.#entriesRead++) {
      const { subject, body } = log[this.#entriesRead];
      this.runs.set(lastToken(subject), foldEntry(this.runs.get(lastToken(subject)), JSON.parse(body)));
    }
    const run = this.latest;
    if (twist.cancels && !run?.ending && random.chance(0.025)) this.#once("cancel", { run_id: runId });
    if (run?.ending && !this.isDone) {
      this.#world.setLimits();
      this.#once("retry", { run_id: runId });
    }
    for (const request of run?.requests ?? []) {
      if (bus.on(subjects.request(run.run_id, request.id)).length > 0) this.#consider(run, request);
    }
  }

  #consider({ run_id }, request) {
    const world = this.#world;
    // The first request is answered just as it expires, and the second long after.
    const delay = request.expires_at && { q1: 1, q2: 9 }[request.id];
    if (delay && Date.now() < Date.parse(request.raised_at) + delay * 1_000) return;
    const choice = answerTo(request, {
      isPaid: (order) => world.timesPaid(order) > 0,
      mayYetBePaid: (order) => world.mayYetBePaid(order),
    });
    if (!choice || this.#sent.has(`answer ${run_id} ${request.id}`)) return;
    const edited =
      choice === "approve" && world.random.chance(0.3)
        ? { ...request.call.arguments, note: "Edited" }
        : undefined;
    this.#once("answer", { run_id, request_id: request.id, choice, arguments: edited });
  }

  #once(kind, command) {
    const key = `${kind} ${command.run_id} ${command.request_id}`;
    if (this.#sent.has(key)) return;
    this.#sent.add(key);
    for (const principal of this.#world.random.chance(0.2) ? ["person", "rival"] : ["person"]) {
      const command_id = `c${this.commandIds.length}`;
      this.commandIds.push(command_id);
      this.#world.bus.store(subjects.command(kind, principal), json({ command_id, ...command }), FORMAT);
    }
  }
}
