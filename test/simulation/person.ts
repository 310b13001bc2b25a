import { lastToken, subjects } from "@tercet/bus";
import { foldEntry, requestViewOf } from "@tercet/run";
import { answerTo } from "../support/payments.ts";

export const FORMAT = { headers: { "Tercet-Format": "1" } };
export const json = (value) => Buffer.from(JSON.stringify(value));

const needsRetry = ({ ending, previous_run }) => ending && ending.status !== "succeeded" && !previous_run;

/** It takes this long to open the bank's books and come back. */
const LOOKING_MS = 4_000;

/** Answers what the inbox shows, sometimes twice at once. May cancel or dawdle, and retries a run that did not succeed. */
export class Person {
  /** By id, the first run first. */
  runs = new Map();
  commandIds = [];
  #world;
  #sent = new Set();
  #entriesRead = 0;
  #refusalsLeft = 1;
  #thinkingMs = new Map();

  constructor(world) {
    this.#world = world;
  }

  /** For each goal, the latest run of its chain, once that has started. */
  get latest() {
    const latestOf = (run) => (run?.next_run ? latestOf(this.runs.get(run.next_run.run_id)) : run);
    return this.#world.goals.map(({ run_id }) => latestOf(this.runs.get(run_id)));
  }

  get isDone() {
    return this.latest.every((run) => run?.ending && !needsRetry(run));
  }

  attend() {
    const { bus, random, twist, runId } = this.#world;
    const log = bus.stream("events").messages;
    for (; this.#entriesRead < log.length; this.#entriesRead++) {
      const { subject, body } = log[this.#entriesRead];
      this.runs.set(lastToken(subject), foldEntry(this.runs.get(lastToken(subject)), JSON.parse(body)));
    }
    // A cancel matters most when an attempt has just been resumed to make a write.
    const { ending, awaited_tasks = [] } = this.runs.get(runId) ?? {};
    const isAboutToWrite = awaited_tasks.some(({ resumption }) => resumption > 0);
    const isCancelling = twist.cancels && !ending && random.chance(isAboutToWrite ? 0.1 : 0.015);
    if (isCancelling) this.#once("cancel", { run_id: runId });
    for (const run of this.latest.filter(Boolean)) {
      if (needsRetry(run)) {
        this.#world.setLimits();
        this.#once("retry", { run_id: run.run_id });
      }
      for (const request of run.requests) {
        const isNew = !this.#sent.has(`answer ${run.run_id} ${request.id}`);
        if (isNew && bus.on(subjects.request(run.run_id, request.id)).length > 0)
          this.#consider(run, requestViewOf(run, request));
      }
    }
  }

  #consider({ run_id }, request) {
    const world = this.#world;
    // The first request is answered just as it expires, and the second long after.
    const delay = request.expires_at && { q1: 1, q2: 9 }[request.id];
    if (delay && Date.now() < Date.parse(request.raised_at) + delay * 1_000) return;
    if (request.elicitation) return this.#answerServer(run_id, request);
    const choice = answerTo(request, {
      isPaid: (order) => world.timesPaid(order) > 0,
      mayYetBePaid: (order) =>
        world.isOnItsWay(order) || Date.now() < Date.parse(request.raised_at) + LOOKING_MS,
    });
    if (!choice) return;
    const edited =
      choice === "approve" && world.random.chance(0.3)
        ? { ...request.call.arguments, note: "Edited" }
        : undefined;
    this.#once("answer", { run_id, request_id: request.id, choice, arguments: edited });
  }

  /** A form's code names its request, so the bank's books show which answer each payment had. */
  #answerServer(run_id, { id: request_id, elicitation, raised_at }) {
    const { random } = this.#world;
    const key = `${run_id} ${request_id}`;
    // One who is as slow as a look at the books answers just when another call's doubt about this write is settled.
    if (!this.#thinkingMs.has(key))
      this.#thinkingMs.set(key, random.choose([0, LOOKING_MS, LOOKING_MS + 300]));
    if (Date.now() < Date.parse(raised_at) + this.#thinkingMs.get(key)) return;
    const choice = this.#refusalsLeft-- > 0 ? random.choose(["accept", "decline", "cancel"]) : "accept";
    const values = choice === "accept" && elicitation.mode === "form" ? { code: key } : undefined;
    this.#once("answer", { run_id, request_id, choice, values });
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
