import { describe, expect, test } from "vitest";
import { useFakeTime } from "./fake-time.ts";
import { brokenPromises } from "./promises.ts";
import { TeamsWorld } from "./teams.ts";
import { World } from "./world.ts";

// Each test breaks one mechanism, to show that the simulation would notice.

useFakeTime();

describe("the simulation catches", () => {
  async function firstBroken(sabotage, promise, isApt = () => true) {
    for (let seed = 0; seed < 500; seed++) {
      const world = new World(seed, sabotage);
      if (isApt(world) && brokenPromises(await world.play()).includes(promise)) return seed;
    }
    return undefined;
  }

  const unconditional = (stream) => (bus) => ({
    ...bus,
    publish: (subject, body, options) =>
      bus.publish(
        subject,
        body,
        subject.startsWith(stream) ? { ...options, expectedSequence: undefined } : options,
      ),
  });

  test("a journal whose appends are not conditional", async () => {
    expect(await firstBroken(unconditional("journal"), "no order is paid twice")).toBeDefined();
  });

  test("claims whose appends are not conditional", async () => {
    const hasDuplicates = ({ kind }) => kind === "batch" || kind === "two_runs";
    expect(await firstBroken(unconditional("claims"), "no order is paid twice", hasDuplicates)).toBeDefined();
  });

  test("a write that goes on with a person's answer, and is not claimed again", async () => {
    const claimingOnce = (bus) => {
      const claimed = new Set();
      const publish = async (subject, body, options) => {
        if (!subject.startsWith("claims")) return bus.publish(subject, body, options);
        const { run_id, attempt_id, call_id } = JSON.parse(body);
        const key = [subject, run_id, attempt_id, call_id].join();
        if (claimed.has(key)) return options.expectedSequence;
        claimed.add(key);
        return bus.publish(subject, body, options);
      };
      return { ...bus, publish };
    };
    const hasRivals = ({ askingBank, kind }) => askingBank && (kind === "batch" || kind === "two_runs");
    expect(await firstBroken(claimingOnce, "no order is paid twice", hasRivals)).toBeDefined();
  });

  test("a frozen worker that does not pass the fence again", async () => {
    const trusting = (bus) => ({
      ...bus,
      publish: async (subject, body, options) =>
        JSON.parse(body).entries?.length === 0
          ? options.expectedSequence
          : bus.publish(subject, body, options),
    });
    expect(await firstBroken(trusting, "no order is paid twice")).toBeDefined();
  });

  test("an executor that does not wait for the write check", async () => {
    const unchecked = (bus) => ({
      ...bus,
      publish: (subject, body, options) =>
        bus.publish(
          subject,
          subject.startsWith("tasks.execute")
            ? Buffer.from(JSON.stringify({ ...JSON.parse(body), check_writes: false }))
            : body,
          options,
        ),
    });
    expect(await firstBroken(unchecked, "no write that the critic rejected is made")).toBeDefined();
  });

  test.for([
    ["count no other orchestrator's runs", "working", "no more runs work than max_running allows"],
    ["overlook the results of an erased run", "results", "nothing is left of an erased scope"],
  ])("orchestrators that %s", async ([, stream, promise]) => {
    const blind = (bus) => ({
      ...bus,
      countBySubject: async (filter) => (filter.startsWith(stream) ? new Map() : bus.countBySubject(filter)),
      readNext: (subject, after) =>
        bus.readNext(subject, stream === "results" && subject.startsWith(stream) ? Infinity : after),
    });
    const broken = [];
    for (let seed = 0; seed < 100 && !broken.includes(promise); seed++)
      broken.push(...(await new TeamsWorld(seed, blind).play()).brokenPromises());
    expect(broken).toContain(promise);
  });

  test("a worker that takes a report for logged once it has been sent", async () => {
    const hasty = (bus) => ({
      ...bus,
      request: (...args) =>
        bus.request(...args).then(
          () => "handled",
          () => "handled",
        ),
    });
    expect(await firstBroken(hasty, "the run ends, and succeeds")).toBeDefined();
  });

  test("a log whose appends are not conditional", async () => {
    expect(await firstBroken(unconditional("events"), "the run starts and ends once")).toBeDefined();
  });

  test("a worker that does not look for a stop", async () => {
    const deaf = (bus) => ({
      ...bus,
      readNext: (subject, after) => bus.readNext(subject, subject.startsWith("stop") ? Infinity : after),
    });
    expect(
      await firstBroken(deaf, "every write is in a run's record", ({ twist }) => twist.cancels),
    ).toBeDefined();
  });

  test("a worker that does not look for a message", async () => {
    const deaf = (bus, service) => ({
      ...bus,
      readNext: (subject, after) =>
        bus.readNext(subject, service === "executor" && subject.startsWith("stop") ? Infinity : after),
    });
    expect(
      await firstBroken(
        deaf,
        "an order that was dropped in time is not paid",
        ({ customer }) => customer?.dropped,
      ),
    ).toBeDefined();
  });

  test("a tick that overtakes a queued signal", async () => {
    const hasty = (bus) => ({
      ...bus,
      readNext: (subject, after) =>
        bus.readNext(subject, subject.startsWith("commands.signal") ? Infinity : after),
      // Signals are slow, as behind a backlog.
      async *pull(...args) {
        for await (const delivery of bus.pull(...args))
          if (delivery.subject.startsWith("commands.signal") && delivery.deliveries < 3)
            delivery.handBack(2_000);
          else yield delivery;
      },
    });
    expect(
      await firstBroken(
        hasty,
        "a signal that was in time ends its wait",
        ({ customer }) => customer?.wait?.signal,
      ),
    ).toBeDefined();
  });

  test.for([
    ["orchestrator", "the log keeps the bus's time"],
    ["executor", "no task is paused before its budget or its time is spent"],
  ])("an %s that goes by its machine's clock", async ([role, promise]) => {
    const clock = { now: () => Date.now(), timestamp: () => new Date().toISOString(), async sync() {} };
    const trusting = (bus, service) => (service === role ? { ...bus, clock } : bus);
    const isApt = ({ machines, twist }) => machines.areSkewed && twist.limits?.deadline;
    expect(await firstBroken(trusting, promise, isApt)).toBeDefined();
  });

  test.for([
    "every goal reaches an orchestrator that has its blueprint",
    "every step reaches an executor that has its tools",
    "every ending is queued for a webhook that one orchestrator has",
  ])("copies that do not know of each other, where it is promised that %s", async (promise) => {
    const blind = (bus) => ({
      ...bus,
      readNext: (subject, after) => bus.readNext(subject, subject.startsWith("presence") ? Infinity : after),
    });
    expect(await firstBroken(blind, promise, ({ machines }) => machines.areMixed)).toBeDefined();
  });

  test("an orchestrator that publishes a task only right after deciding on it", async () => {
    const neverRepublishing = (bus) => {
      const decided = new Set();
      const publish = async (subject, body, options) => {
        if (subject.startsWith("tasks") && !decided.delete(options.task_id)) return 0;
        const sequence = await bus.publish(subject, body, options);
        for (const { task } of JSON.parse(body).events ?? []) decided.add(task?.task_id);
        return sequence;
      };
      return { ...bus, publish };
    };
    expect(await firstBroken(neverRepublishing, "the run ends, and succeeds")).toBeDefined();
  });
});
