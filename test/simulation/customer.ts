import { subjects } from "@tercet/bus";
import { sectionOf } from "@tercet/scripted-model";
import { PAYING } from "../support/payments.ts";
import { draftStep, SPEC } from "../support/script.ts";
import { FORMAT, json } from "./person.ts";

const WAITS = [{ for: "1s" }, { signal: "scan", timeout: "2s" }, { signal: "scan", timeout: "2s" }];
export const WAIT_ID = "scan";

/**
 * Talks to the first run at the worst moments: drops an order, says something that changes nothing, sends the signal that
 * the run waits for, perhaps too late, and follows the ended run up with two messages at once.
 */
export class Customer {
  /** Each message, with the last journal sequence when it was logged, and when it was read. */
  marks = new Map();
  /** When the bus stored the signal. */
  signalledAtMs;
  #world;
  #toSay;
  #followsUp;

  constructor(world) {
    const { random, kind, orders } = world;
    this.#world = world;
    this.wait = random.chance(0.6) ? random.choose(WAITS) : undefined;
    this.dropped =
      (kind === "planned" || kind === "calm") && random.chance(0.6) ? random.choose(orders) : undefined;
    this.#toSay = [
      ...(random.chance(0.6) ? ["Thank you"] : []),
      ...(this.dropped ? [`Drop ${this.dropped}`] : []),
    ];
    this.#followsUp = random.chance(0.4);
  }

  get isDone() {
    return this.#toSay.length === 0 && !this.#followsUp;
  }

  /** A written plan gets its wait here, and the planner's plans get theirs from the planner. */
  withWait(goal) {
    if (!this.wait || !goal.plan || goal.run_id !== this.#world.runId) return goal;
    return {
      ...goal,
      plan: { steps: [{ id: WAIT_ID, description: "Wait", wait: this.wait }, ...goal.plan.steps] },
    };
  }

  planner = (request) => {
    const said = (section) => (sectionOf(request, section) ?? []).map(({ text }) => text);
    const isDropped = (id) => [...said("messages"), ...said("new_messages")].includes(`Drop ${id}`);
    const mayCarryOn = "carry_on" in request.answer_schema.properties;
    const answer = (fields) => ({ answer: { question: "", spec: SPEC, steps: [], ...fields } });
    if (mayCarryOn && !said("new_messages").some((text) => text.startsWith("Drop")))
      return answer({ carry_on: "Nothing changes." });

    const unfinished = sectionOf(request, "unfinished_steps") ?? [];
    const kept = (sectionOf(request, "kept_steps") ?? []).map(({ id }) => id);
    const unchanged_steps = unfinished.flatMap(({ step: { id }, standing }) =>
      standing && !isDropped(id) ? [id] : [],
    );
    const round =
      Math.max(0, ...unfinished.map(({ step }) => Number(step.description.split(" ")[1]) || 0)) + 1;
    const { for: time = this.wait?.timeout, signal = "" } = this.wait ?? {};
    const depends_on = this.wait ? [WAIT_ID] : [];
    const steps = [
      ...(this.wait ? [draftStep(WAIT_ID, { wait: time, wait_for_signal: signal })] : []),
      ...PAYING.planner(request).answer.steps.map((step) => ({
        ...step,
        description: `${step.id} ${round}`,
        depends_on,
      })),
    ].filter(({ id }) => !isDropped(id) && !kept.includes(id) && !unchanged_steps.includes(id));
    const nothing = draftStep(`nothing-${kept.length}`, { wait: "1ms" });
    return answer({ unchanged_steps, steps: steps.length + unchanged_steps.length > 0 ? steps : [nothing] });
  };

  attend() {
    const { person, random, runId } = this.#world;
    this.#markMessages();
    const [run] = person.latest;
    if (!run) return;
    // A later run of the chain is not cut short.
    if (person.latest.every(Boolean)) this.#world.setLimits();
    const isAboutToWrite = run.awaited_tasks.some(
      ({ kind, resumption }) => kind === "execute" && (resumption > 0 || run.goal.plan),
    );
    if (this.#toSay.length > 0 && (run.ending || random.chance(isAboutToWrite ? 0.15 : 0.01)))
      this.#send("tell", { run_id: runId, text: this.#toSay.shift() });
    if (this.wait?.signal && !this.signalledAtMs && random.chance(0.01))
      this.signalledAtMs = this.#send("signal", { run_id: runId, name: this.wait.signal, data: "scanned" });
    if (this.#followsUp && run.ending?.status === "succeeded") {
      this.#followsUp = false;
      for (const text of ["Is it done?", "Hello?"]) this.#send("tell", { run_id: runId, text });
    }
  }

  #markMessages() {
    const { person, bus } = this.#world;
    const { last } = bus.stream("journal");
    for (const { id, text, is_read } of person.latest[0]?.messages ?? []) {
      const mark = this.marks.get(id) ?? { text, loggedAt: last };
      this.marks.set(id, { ...mark, readAt: mark.readAt ?? (is_read ? last : undefined) });
    }
  }

  #send(kind, command) {
    const { person, bus } = this.#world;
    const command_id = `c${person.commandIds.length}`;
    person.commandIds.push(command_id);
    bus.store(subjects.command(kind, "customer"), json({ command_id, ...command }), FORMAT);
    return bus.on(subjects.command(kind, "customer")).at(-1).stored_at_ms;
  }
}
