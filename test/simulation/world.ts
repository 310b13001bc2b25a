import { canonicalJson } from "@tercet/base";
import { Journal, loadRun, subjects } from "@tercet/bus";
import { Blueprint } from "@tercet/contracts";
import { NO_USAGE } from "@tercet/run";
import { vi } from "vitest";
import { MARKER_KINDS, removeLateMarkers } from "../../services/orchestrator/src/markers/open-markers.ts";
import { BANK_RULES } from "../support/bank.ts";
import { BANK_TOOLS, outcomeOf } from "../support/bank-server.mjs";
import { MemoryBus } from "../support/memory-bus.ts";
import { caseOf, PAYING } from "../support/payments.ts";
import { seeded } from "../support/random.ts";
import { scriptOf } from "../support/script.ts";
import { AskingBank, DELIVERIES } from "./asking-bank.ts";
import { Customer } from "./customer.ts";
import { Fleet, LEASE_MS } from "./fleet.ts";
import { Machines, NEW_BLUEPRINT } from "./machines.ts";
import { FORMAT, json, Person } from "./person.ts";
import { Scheduler } from "./scheduler.ts";

export const TOKENS_PER_CALL = 10;

/** What may cut the first run short. The person then retries it, with the limit lifted. */
const TWISTS = [
  ...Array(4).fill({}),
  { cancels: true },
  { cancels: true },
  { dawdles: true, limits: { max_wait: "1s" } },
  { limits: { deadline: "1s" } },
  { limits: { max_tokens: 4.5 * TOKENS_PER_CALL } },
];

/** One case on the real handlers, rules and worker loop. Only the bus, the model and the tools are pretended. */
export class World {
  bus = new MemoryBus({ leaseMs: LEASE_MS });
  /** What the tools were really asked to do. */
  ledger = [];
  modelCalls = 0;
  /** With those that were only staged, and whose worker was replaced before its first append. */
  claims = [];
  #claimsSeen = 0;
  /** The tools that an executor was asked for, and lacked. */
  missingTools = [];
  blueprints = new Map();

  /** `sabotage` may wrap a process's transport, to show that a broken mechanism is caught. */
  constructor(seed, sabotage = (transport) => transport) {
    this.runId = `run${seed}`;
    this.random = seeded(seed);
    Object.assign(this, caseOf(this.runId, this.random.choose([1, 1, 2])));
    this.scheduler = new Scheduler(this.random);
    this.sabotage = sabotage;
    this.fleet = new Fleet(this);
    this.twist = this.random.choose(TWISTS);
    this.isGated = this.random.chance(this.twist.dawdles ? 0.8 : 0.25);
    this.machines = new Machines(this);
    if (this.machines.areMixed)
      this.goals = this.goals.map((goal) => ({ ...goal, blueprint: NEW_BLUEPRINT }));
    if (seed % 4 === 3) this.askingBank = new AskingBank(this, this.random.choose(DELIVERIES));
    if (seed % 3 === 1) {
      this.customer = new Customer(this);
      this.goals = this.goals.map((goal) => this.customer.withWait(goal));
    }
    this.script = scriptOf({ ...PAYING, ...(this.customer && { planner: this.customer.planner }) });
    this.person = new Person(this);
    this.setLimits(this.twist.limits);
    const tools = BANK_TOOLS.map(({ name, annotations: { readOnlyHint } }) => ({
      name: `bank__${name}`,
      description: name,
      input_schema: {},
      effect: readOnlyHint ? "read" : "write",
      approval: this.isGated && !readOnlyHint ? "always" : "never",
      identity: [],
      ...BANK_RULES[`*__${name}`],
    }));
    this.catalogue = { tools, problems: [], warnings: [] };
  }

  setLimits(limits) {
    const blueprint = Blueprint.parse({ limits: { max_attempts: 2, max_replans: 1, ...limits } });
    for (const name of ["default", NEW_BLUEPRINT]) this.blueprints.set(name, blueprint);
  }

  /** Plays until its runs have ended and the queues are empty, or until it is plain that they never will be. */
  async play() {
    const { bus } = this;
    bus.store(subjects.catalogue("default"), json(this.catalogue), FORMAT);
    for (const goal of this.goals) bus.store(subjects.goals, json(goal));
    const stopMachines = this.machines.start();
    const staging = vi.spyOn(Journal.prototype, "stage");
    await this.fleet.play({
      attend: () => {
        this.person.attend();
        this.customer?.attend();
        this.#freezeAtClaim();
      },
      isDone: () => this.person.isDone && (this.customer?.isDone ?? true) && !this.#mayYetWrite(),
    });
    const stored = this.read("journal.>").flatMap(({ entries }) => entries);
    this.claims = stored.filter(({ type }) => type === "claim");
    const unmatched = this.claims.map(canonicalJson);
    for (const claim of staging.mock.calls.flat().filter(({ type }) => type === "claim")) {
      const place = unmatched.indexOf(canonicalJson(claim));
      if (place < 0) this.claims.push(claim);
      else unmatched.splice(place, 1);
    }
    staging.mockRestore();
    const sweeper = bus.connect();
    const load = async (runId) => (await loadRun(sweeper, runId)).run;
    for (const kind of MARKER_KINDS) await removeLateMarkers(sweeper, load, kind, 0);
    vi.clearAllTimers();
    stopMachines();
    return this;
  }

  read(subject) {
    return this.bus.on(subject).map((message) => ({ subject: message.subject, ...JSON.parse(message.body) }));
  }

  /** A worker that hears of a stop late, or never, must be safe too. */
  listensForStops() {
    return this.twist.cancels && this.random.chance(0.5);
  }

  get needsAlarms() {
    return Boolean(this.customer || this.twist.limits?.max_wait || this.twist.limits?.deadline);
  }

  /** The moment between recording a write and sending it is too short to be hit often by chance. A person has answered by the time that the worker wakes. */
  #freezeAtClaim() {
    const { last } = this.bus.stream("claims");
    if (last === this.#claimsSeen) return;
    this.#claimsSeen = last;
    const busy = this.scheduler.waiting.flatMap(({ owner, isReady }) =>
      owner?.service === "executor" && owner.state === "up" && !isReady ? [owner] : [],
    );
    const victim = this.random.chance(0.15) && this.random.choose(busy);
    if (!victim) return;
    victim.state = "frozen";
    setTimeout(() => Object.assign(victim, { state: "up" }), 10 * LEASE_MS);
  }

  modelFor(process) {
    return {
      fetchContextWindow: async () => 1_000_000,
      call: async (request, { signal }) => {
        const reply = await this.script({ ...request, system: [{ text: request.system }] });
        const id = await this.scheduler.request(process, () => `call${++this.modelCalls}`);
        signal.throwIfAborted();
        const uses = reply.calls?.map((call, n) => ({
          type: "tool_use",
          id: `${id}_${n}`,
          name: call.tool,
          input: call.arguments,
        }));
        return {
          type: "turn",
          content: uses ?? [{ type: "text", text: JSON.stringify(reply.answer) }],
          stop_reason: uses ? "tool_use" : "end_turn",
          usage: { ...NO_USAGE, input_tokens: TOKENS_PER_CALL },
          duration_ms: 1,
        };
      },
    };
  }

  toolboxFor(process, catalogue) {
    return {
      catalogue,
      waitForTool: async (name) => {
        const tool = catalogue.tools.find((tool) => tool.name === name);
        if (!tool) this.missingTools.push(name);
        return tool;
      },
      call: (tool, call, options) => {
        // A call that goes on with a person's answers was cleared when it was first sent.
        const journaledAt = options.answered ? undefined : this.#findJournalSequenceOf(call);
        const send = (onArrival) => this.#sendToBank(process, call, { onArrival, journaledAt });
        return this.askingBank && tool.effect === "write"
          ? this.askingBank.call(process, call, options, send)
          : send();
      },
    };
  }

  #findJournalSequenceOf(call) {
    const entry = canonicalJson(JSON.parse(JSON.stringify(call)));
    const hasEntry = ({ body }) =>
      JSON.parse(body).entries.some((other) => other.type === "tool_call" && canonicalJson(other) === entry);
    return this.customer && this.bus.on("journal.>").findLast(hasEntry)?.sequence;
  }

  async #sendToBank(process, call, { onArrival, journaledAt }) {
    const { order } = call.arguments;
    const make = () => {
      onArrival?.();
      const earlier = this.ledger.filter((entry) => entry.order === order);
      const asked = { name: call.tool.slice("bank__".length), arguments: call.arguments };
      const outcome = outcomeOf(asked, { order, earlier });
      if (outcome.entry) this.ledger.push({ ...outcome.entry, order, call, journaledAt });
      return outcome;
    };
    const label = `${call.tool} ${order}`;
    const { reply, mishap } = await this.scheduler.request(process, make, {
      label,
      failure: () => new Error("timed out"),
    });
    // The scheduler has its own late writes: a request that failed may still arrive.
    if (mishap?.endsWith("late")) throw new Error("timed out");
    const { isError, content, _meta } = reply.result;
    return { ok: !isError, text: content[0].text, not_made: _meta?.["tercet/not_made"] };
  }

  #mayYetWrite() {
    return this.scheduler.waiting.some(
      ({ label, owner, isReady }) => label || (owner?.service === "executor" && !isReady),
    );
  }

  timesPaid(order) {
    return this.ledger.filter((entry) => entry.paid && entry.order === order).length;
  }

  /** Only a call that has left its worker. One that a frozen worker has yet to send is for the fence to stop. */
  isOnItsWay(order) {
    return this.scheduler.waiting.some(({ label }) => label?.endsWith(` ${order}`));
  }
}
