import { sleep } from "@tercet/base";
import { lastToken, subjects } from "@tercet/bus";
import { Blueprint } from "@tercet/contracts";
import { foldEntry, isWorking, NO_USAGE } from "@tercet/run";
import { vi } from "vitest";
import { RetentionSweeper } from "../../services/orchestrator/src/retention/retention-sweeper.ts";
import { MemoryBus } from "../support/memory-bus.ts";
import { seeded } from "../support/random.ts";
import { Fleet, LEASE_MS } from "./fleet.ts";
import { Machines, NEW_BLUEPRINT } from "./machines.ts";
import { FORMAT, json } from "./person.ts";
import { Scheduler } from "./scheduler.ts";

const SECRET = "ERASE-ME";
const ERASED_SCOPE = `acme/${SECRET}`;
const SCOPES = ["acme/one", "acme/two", ERASED_SCOPE, ERASED_SCOPE, "globex", undefined];
const DAILY_LIMIT_USD = 2;
const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
/** The urgent runs that keep coming, for as long as any of the first goals is unfinished. */
const MOST_URGENT_RUNS = 120;
/** A working run starves if this many urgent runs end while nothing happens to it. */
const STARVED_AFTER = 100;
const URGENT_CALL_MS = 3_000;
const SETTLING_MS = 5 * LEASE_MS;

const tool = (name, effect, approval) => ({
  name,
  description: name,
  input_schema: {},
  effect,
  approval,
  identity: [],
});
const CATALOGUE = {
  tools: [
    tool("desk__read", "read", "never"),
    tool("desk__write", "write", "never"),
    tool("desk__gated", "write", "always"),
  ],
  problems: [],
  warnings: [],
};

/** Several teams on one deployment, with priorities, a limit on running, a limit on cost, and an erasure. */
export class TeamsWorld {
  bus = new MemoryBus({ leaseMs: LEASE_MS });
  slots = 1;
  faultChance = 0.005;
  /** As their logs last had them, with those that have been erased. */
  runs = new Map();
  /** What was seen to go wrong on the way, in words. */
  breaches = new Set();
  /** What the runs have gone through, so that a test can tell that the hard cases came up. */
  reached = new Set();
  #goals = [];
  #urgentIds = [];
  #writes = [];
  #sent = new Set();
  #logSequence = 0;
  #doneAtMs;
  #spentByDay = new Map();
  /** By run: how many urgent runs have ended since its latest entry. */
  #timesOvertaken = new Map();

  constructor(seed, sabotage = (transport) => transport) {
    this.random = seeded(seed);
    this.sabotage = sabotage;
    this.scheduler = new Scheduler(this.random);
    this.machines = Object.assign(new Machines(this), { areMixed: false });
    this.fleet = new Fleet(this);
    this.catalogue = CATALOGUE;
    this.maxRunning = this.random.choose([1, 2]);
    this.sharing = {
      window: this.random.choose([1, 2, 4]),
      limits: [
        { pattern: "acme/*", max_running: this.maxRunning },
        { pattern: "globex", max_cost_usd_per_day: DAILY_LIMIT_USD },
      ],
    };
    const blueprint = Blueprint.parse({ judging: "checks", planning: "none" });
    this.blueprints = new Map([
      ["default", blueprint],
      [NEW_BLUEPRINT, blueprint],
    ]);
    this.erases = this.random.chance(0.6);
    this.hasRush = seed % 4 === 0;
    if (this.hasRush) this.sharing.window = 8;
  }

  listensForStops() {
    return this.random.chance(0.5);
  }

  /** A goal that is stored after an erasure was asked for is a new one, and rightly runs. */
  wouldBeNewGoal({ subject, body }) {
    return this.#sent.has("erase") && subject.startsWith(subjects.goals) && String(body).includes(SECRET);
  }

  async play() {
    const { bus, random } = this;
    goToMidnight();
    bus.store(subjects.catalogue("default"), json(CATALOGUE), FORMAT);
    for (let number = 0; number < 8; number++)
      this.#goals.push(
        this.#submit(
          `run${number}`,
          random.choose(SCOPES),
          random.choose(this.hasRush ? ["normal", "low"] : ["high", "normal", "normal", "low"]),
        ),
      );
    const stopMachines = this.machines.start();
    await this.fleet.play({
      attend: () => this.#attend(),
      isDone: () => this.#hasSettled(),
      maxSteps: 60_000,
    });
    const endedAtMs = Date.now();
    vi.clearAllTimers();
    stopMachines();
    // What is stored after an erasure is left to the sweep, if its orchestrator dies or loses the bus before it notices.
    if (this.erases && (this.fleet.orchestratorsStruck > 0 || this.fleet.hasMishaps)) {
      const later = { ...bus.connect(), clock: { now: () => endedAtMs + 2 * HOUR_MS } };
      await new RetentionSweeper(later).sweep(0, new AbortController().signal);
    }
    return this;
  }

  #submit(run_id, scope, priority, stepCount = this.random.choose([1, 2])) {
    const text = scope === ERASED_SCOPE ? SECRET : "plain";
    const criteria = [{ name: "c", type: "output_exists" }];
    const stepOf = (id) => ({
      id,
      description: text,
      criteria,
      // Only a model costs anything.
      ...(scope !== "globex" && {
        call: {
          tool: scope === "rush" ? "desk__read" : this.random.choose(CATALOGUE.tools).name,
          arguments: { run_id, id, text },
        },
      }),
    });
    const goal = {
      run_id,
      goal: text,
      scope,
      priority,
      plan: { steps: ["a", "b"].slice(0, stepCount).map(stepOf) },
    };
    this.bus.store(subjects.goalsOf("app"), json(goal));
    return goal;
  }

  get #isErased() {
    return this.bus.on(subjects.erasure("*")).length > 0;
  }

  #hasEnded(runId) {
    return Boolean(this.runs.get(runId)?.ending);
  }

  get #unfinishedGoals() {
    return this.#goals.filter(
      ({ run_id, scope }) => !this.#hasEnded(run_id) && !(scope === ERASED_SCOPE && this.#isErased),
    );
  }

  get isDone() {
    const markers = [subjects.queued("*", "*"), subjects.working("*", "*")].flatMap((filter) =>
      this.bus.on(filter),
    );
    return (
      this.#unfinishedGoals.length === 0 &&
      this.#urgentIds.every((id) => this.#hasEnded(id)) &&
      (!this.erases || this.#isErased) &&
      markers.length === 0
    );
  }

  /** An erasure removes the message that an orchestrator is working on, so empty queues do not show that it has finished. */
  #hasSettled() {
    this.#doneAtMs = this.isDone ? (this.#doneAtMs ?? Date.now()) : undefined;
    return Date.now() - this.#doneAtMs >= (this.erases ? SETTLING_MS : 0);
  }

  #attend() {
    const { bus, random } = this;
    for (const message of bus.on("events.*").filter(({ sequence }) => sequence > this.#logSequence))
      this.#read(message);

    for (const run of this.runs.values())
      for (const { id, choices } of run.ending ? [] : run.requests) {
        const choice = ["approve", "done", "retry"].find((wanted) => choices.includes(wanted));
        if (run.goal.scope !== ERASED_SCOPE || !this.#sent.has("erase"))
          this.#once("answer", `${run.run_id}-${id}`, { run_id: run.run_id, request_id: id, choice });
      }
    if (this.erases && random.chance(0.003)) this.#once("erase", "erase", { scope: ERASED_SCOPE });

    const waiting = this.#unfinishedGoals.filter(
      ({ run_id }) => this.runs.get(run_id)?.queued?.cause !== "max_cost_usd_per_day",
    );
    const urgentLeft = this.#urgentIds.filter((id) => !this.#hasEnded(id)).length;
    const hasBegun = waiting.some(({ run_id }) => this.runs.get(run_id)?.has_issued_task);
    if (this.hasRush && hasBegun && urgentLeft < 10 && this.#urgentIds.length < MOST_URGENT_RUNS)
      this.#urgentIds.push(this.#submit(`urgent${this.#urgentIds.length}`, "rush", "high", 1).run_id);

    const isAllThatIsLeft = waiting.length === 0 && urgentLeft === 0 && this.#unfinishedGoals.length > 0;
    if (
      isAllThatIsLeft &&
      this.fleet.queued().length === 0 &&
      this.#spentByDay.get(dayOf(Date.now())) >= DAILY_LIMIT_USD
    )
      goToMidnight();
  }

  #read({ subject, body, sequence }) {
    this.#logSequence = sequence;
    const [runId, entry] = [lastToken(subject), JSON.parse(body)];
    const before = this.runs.get(runId);
    const run = foldEntry(before, entry);
    this.runs.set(runId, run);
    for (const event of entry.events) this.reached.add(event.cause ?? event.type);

    const working = [...this.runs.values()].filter(
      (other) => other.goal.scope?.startsWith("acme/") && isWorking(other),
    );
    if (working.length > this.maxRunning) this.breaches.add("no more runs work than max_running allows");
    if (run.queued && before?.queued && entry.events.some(({ type }) => type === "task_issued"))
      this.breaches.add("a queued run issues no task");
    this.#timesOvertaken.set(runId, 0);
    for (const [id, times] of run.ending && run.goal.scope === "rush" ? this.#timesOvertaken : []) {
      if (isWorking(this.runs.get(id))) this.#timesOvertaken.set(id, times + 1);
      if (times >= STARVED_AFTER) this.breaches.add("no admitted run starves while urgent runs keep coming");
    }
    const cost = run.usage.cost_usd - (before?.usage.cost_usd ?? 0);
    this.#spentByDay.set(dayOf(entry.at), (this.#spentByDay.get(dayOf(entry.at)) ?? 0) + cost);
    this.mostSpent = Math.max(this.mostSpent ?? 0, this.#spentByDay.get(dayOf(entry.at)));
  }

  #once(kind, command_id, command) {
    if (this.#sent.has(command_id)) return;
    this.#sent.add(command_id);
    this.bus.store(subjects.command(kind, "person"), json({ command_id, ...command }), FORMAT);
  }

  modelFor(process) {
    const answer = { status: "completed", output: "done", error: "", tool_calls_made: [], files_changed: [] };
    return {
      fetchContextWindow: async () => 1_000_000,
      call: () =>
        this.scheduler.request(process, () => ({
          type: "turn",
          content: [{ type: "text", text: JSON.stringify(answer) }],
          stop_reason: "end_turn",
          usage: { ...NO_USAGE, cost_usd: 1 },
          duration_ms: 1,
        })),
    };
  }

  toolboxFor(process, catalogue) {
    const make = (call) => {
      if (call.effect === "write") this.#writes.push(call.arguments);
      return { ok: true, text: call.arguments.text };
    };
    return {
      catalogue,
      waitForTool: async (name) => catalogue.tools.find((known) => known.name === name),
      call: async (_tool, call) => {
        if (call.arguments.run_id.startsWith("urgent")) await sleep(URGENT_CALL_MS);
        return this.scheduler.request(process, () => make(call));
      },
    };
  }

  /** Every promise that the finished schedule broke, in words. */
  brokenPromises() {
    const stored = [...this.bus.streams.values()].flatMap(({ messages }) => messages);
    const hasSecret = ({ subject, headers, body }) =>
      `${subject} ${JSON.stringify(headers)} ${body}`.includes(SECRET);
    const kept = this.#goals.filter(({ scope }) => !this.erases || scope !== ERASED_SCOPE);
    const writeKeys = this.#writes.map(({ run_id, id }) => `${run_id} ${id}`);
    const globexRuns = this.#goals.filter(({ scope }) => scope === "globex").length;
    const promises = {
      "every run ends, and no marker is left": this.isDone,
      "every run that is not erased succeeds": kept.every(
        ({ run_id }) => this.runs.get(run_id)?.ending?.status === "succeeded",
      ),
      "a day's cost is overshot by at most a call for each run":
        (this.mostSpent ?? 0) < DAILY_LIMIT_USD + Math.max(globexRuns, 1),
      "no write is made twice": new Set(writeKeys).size === writeKeys.length,
      "nothing is left of an erased scope": !this.erases || !stored.some(hasSecret),
      "an erasure leaves the other runs whole": kept.every(
        ({ run_id }) => this.bus.on(subjects.events(run_id)).length > 1,
      ),
    };
    return [...this.breaches, ...Object.keys(promises).filter((promise) => !promises[promise])];
  }
}

const dayOf = (time) => new Date(time).toISOString().slice(0, 10);

const goToMidnight = () => vi.advanceTimersByTime(DAY_MS - (Date.now() % DAY_MS));
