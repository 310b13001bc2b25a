import { WORKER_STOPPED_REPLY } from "../../services/executor/src/tools/toolbox.ts";

export const DELIVERIES = ["held_call", "same_call", "call_with_answers"];

const formAbout = (order, name) => ({
  mode: "form",
  server: "bank",
  message: `The ${name} for ${order}?`,
  schema: { type: "object", properties: { code: { type: "string" } }, required: ["code"] },
});

const linkAbout = (order) => ({
  mode: "link",
  server: "bank",
  message: `Sign for ${order}`,
  url: `https://bank.example/${order}`,
});

/**
 * Stands between an executor and the bank, and asks a person before every write, in one of MCP's three ways. It pays
 * whenever it is sent answers, without looking at them, so only Tercet keeps it from paying twice or unasked.
 */
export class AskingBank {
  /** Each sending of answers that reached the bank. */
  received = [];
  #world;
  #delivery;
  /** By id, the process in which each open call lives and dies. */
  #heldCalls = new Map();
  #lastHeldCallId = 0;

  constructor(world, delivery) {
    this.#world = world;
    this.#delivery = delivery;
  }

  /** `pay` sends the write, and runs its argument when the write arrives. */
  async call(process, call, { answered, waitForClearance }, pay) {
    const { order } = call.arguments;
    const { held_call_id } = answered?.round.delivery ?? {};
    if (
      held_call_id &&
      !(this.#heldCalls.get(held_call_id) === process && this.#heldCalls.delete(held_call_id))
    )
      throw new Error("The call was lost while it waited for the answer.");
    if (!(await waitForClearance())) {
      if (answered) throw new Error("Its worker had to stop.");
      return WORKER_STOPPED_REPLY;
    }
    const send = (effect) =>
      this.#world.scheduler.request(process, effect, { failure: () => new Error("timed out") });
    if (!answered) return send(() => ({ ok: false, text: "It asks.", questions: this.#ask(order, process) }));

    const receive = () => this.received.push({ call, answers: answered.answers });
    if (answered.answers.every(({ choice }) => choice !== "decline")) return pay(receive);
    await send(receive);
    return { ok: true, text: "Nothing was paid." };
  }

  #ask(order, process) {
    const type = this.#delivery;
    const elicitations = {
      held_call: [formAbout(order, "code")],
      same_call: [linkAbout(order)],
      call_with_answers: [formAbout(order, "code"), formAbout(order, "second code")],
    }[type];
    const questions = elicitations.map((elicitation, index) => ({ key: String(index), elicitation }));
    if (type !== "held_call") return { questions, delivery: { type } };
    const held_call_id = String(++this.#lastHeldCallId);
    this.#heldCalls.set(held_call_id, process);
    return { questions, delivery: { type, held_call_id } };
  }
}
