import { Json } from "@tercet/base";
import {
  acceptHandovers,
  BusError,
  deliverReport,
  findUnusedPromptHeads,
  Journal,
  openMessage,
  readJournal,
  readMessages,
  StopWatcher,
  sendJson,
  TaskTakenOverError,
  taskIdOfMessage,
} from "@tercet/bus";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { RetentionSweeper } from "../services/orchestrator/src/retention/retention-sweeper.ts";
import { LARGE, never, soon, startBuses } from "./support/buses.ts";

const { buses } = await startBuses();

describe.each(buses)("%s", (_name, freshBus) => {
  describe("a journal", () => {
    const address = { run_id: "r", role: "executor", attempt_id: "a:r1:a1" };
    const at = new Date().toISOString();
    const claim = (task_sequence, delivery) => ({
      type: "claim",
      task_id: "t",
      task_sequence,
      delivery,
      worker: "w",
      at,
    });
    const note = { type: "correction", text: "note" };
    const journalOn = (bus) => new Journal(bus, address, { giveUpSignal: never });
    const typesIn = async (bus) => (await readJournal(bus, address)).map(({ type }) => type);

    test("has one writer: a later claim stops the earlier, and junk stops no one", async () => {
      const bus = await freshBus();
      const first = journalOn(bus);
      await first.claim(claim(5, 1));
      await bus.publish("journal.r.executor.a:r1:a1", Buffer.from("junk"));
      await first.append(note);
      expect(await journalOn(bus).claim(claim(4, 9))).toBe("superseded");
      expect(await journalOn(bus).claim(claim(5, 3))).toBe("claimed");
      await expect(first.append(note)).rejects.toThrow(TaskTakenOverError);
      expect(await typesIn(bus)).toEqual(["claim", "correction", "claim"]);
    });

    test("stores a staged entry with the next append, and not at all from a writer that was replaced", async () => {
      const bus = await freshBus();
      const journal = journalOn(bus);
      await journal.claim(claim(1, 1));
      journal.stage(note);
      expect([journal.entries.at(-1), await typesIn(bus)]).toEqual([note, []]);
      await journal.append({ type: "handed_back" });
      expect(await typesIn(bus)).toEqual(["claim", "correction", "handed_back"]);
      expect(journal.entries).toEqual(await readJournal(bus, address));

      journal.stage(note);
      await journalOn(bus).claim(claim(1, 2));
      await expect(journal.append(note)).rejects.toThrow(TaskTakenOverError);
      await expect(journal.append(note)).rejects.toThrow(TaskTakenOverError);
      expect(await typesIn(bus)).toEqual(["claim", "correction", "handed_back", "claim"]);
    });

    test("has one writer, though two first deliveries have only staged their claims", async () => {
      const bus = await freshBus();
      const [first, second] = [journalOn(bus), journalOn(bus)];
      await first.claim(claim(1, 1));
      await second.claim(claim(2, 1));
      await first.append(note);
      second.storeStagedClaim();
      await expect(second.append(note)).rejects.toThrow(TaskTakenOverError);
      expect(await readJournal(bus, address)).toEqual([claim(1, 1), note]);
    });

    test("stores a staged claim by itself while the task goes on", async () => {
      const bus = await freshBus();
      const journal = journalOn(bus);
      await journal.claim(claim(1, 1));
      journal.stage(note);
      journal.storeStagedClaim();
      await journal.append({ type: "handed_back" });
      journal.storeStagedClaim();
      await journal.append(note);
      const pages = (await readMessages(bus, "journal.>")).map(({ body }) => JSON.parse(Buffer.from(body)));
      expect(pages.map(({ entries }) => entries.length)).toEqual([1, 2, 1]);
      expect(journal.entries).toEqual(await readJournal(bus, address));
    });

    const promptOf = (text) => ({
      type: "prompt",
      model: { model: "m" },
      system: "You are the executor. ".repeat(500),
      preamble: "<catalogue>".repeat(500),
      text,
      tools: [{ name: "t", description: "Looks.", input_schema: { type: "object" } }],
      answer_schema: { type: "object" },
    });
    const storePrompt = (bus, run_id) =>
      new Journal(bus, { ...address, run_id }, { giveUpSignal: never }).append(promptOf(`Do ${run_id}`));

    test("stores what prompts have in common once, and reads each back whole", async () => {
      const bus = await freshBus();
      for (const runId of ["r", "other"]) await storePrompt(bus, runId);
      const blobs = await bus.blobs.list();
      expect(blobs).toHaveLength(1);
      expect(String(Buffer.from(await bus.blobs.get(blobs[0].name)))).not.toContain("Do r");
      for (const { body } of await readMessages(bus, "journal.>")) expect(body.length).toBeLessThan(500);
      expect(await readJournal(bus, address)).toEqual([promptOf("Do r")]);
    });

    test("lets the heads of a day go, though older and newer journals are kept", async () => {
      const days = [0, 5, 10, 15, 20];
      const pages = days.map((day) => ({ sequence: 1 + 7 * day, stored_at_ms: (day + 0.5) * 86_400_000 }));
      const names = days.map((day) => `@prompts-1970-01-${String(day + 1).padStart(2, "0")}/hash`);
      for (const gone of pages) {
        const bus = {
          clock: Date,
          readStreamState: async () => ({ last_sequence: 200 }),
          readNext: async (_, after) => pages.find((page) => page !== gone && page.sequence > after),
        };
        expect(await findUnusedPromptHeads(bus, [...names, "r/hash"])).toEqual([names[pages.indexOf(gone)]]);
      }
    });

    test("keeps the head of a prompt for as long as any page of its day is kept", async () => {
      const bus = await freshBus();
      await storePrompt(bus, "r");
      const sweepAfterDays = async (days) => {
        const later = vi.spyOn(bus.clock, "now").mockReturnValue(Date.now() + days * 86_400_000);
        await new RetentionSweeper(bus).sweep(soon(), never);
        later.mockRestore();
        return (await bus.blobs.list()).length;
      };
      expect(await sweepAfterDays(400)).toBe(1);
      const [page] = await readMessages(bus, "journal.>");
      await bus.remove(page.subject, page.sequence);
      // A worker may be about to store another page that names it.
      expect(await sweepAfterDays(0.9)).toBe(1);
      expect(await sweepAfterDays(2.1)).toBe(0);
    });

    test("stores an entry once, though the acknowledgement was lost", async () => {
      const bus = await freshBus();
      const publish = bus.publish.bind(bus);
      bus.publish = async (...args) => {
        await publish(...args);
        throw new BusError("timed out");
      };
      const journal = journalOn(bus);
      await journal.claim(claim(1, 1));
      await journal.append(note);
      expect(await typesIn(bus)).toEqual(["claim", "correction"]);
      expect(journal.entries).toEqual([claim(1, 1), note]);
    });
  });

  describe("a report", () => {
    const report = { task_id: "t", run_id: "r", outcome: { type: "paused" } };
    const deliver = (bus, issuer, fields) =>
      deliverReport(
        bus,
        { ...report, ...fields },
        { role: "critic", task: { headers: { "tercet-issuer": issuer } } },
      );
    const countQueued = async (bus) => (await readMessages(bus, "reports.critic")).length;

    async function startIssuer(bus, handle) {
      const stopping = new AbortController();
      const listen = vi.spyOn(bus, "listen");
      const serving = acceptHandovers(bus, { worker: "one", slots: 1, signal: stopping.signal, handle });
      await listen.mock.results[0].value;
      onTestFinished(() => stopping.abort());
      return { stop: () => Promise.resolve(stopping.abort()).then(() => serving) };
    }

    test("is handed to its task's issuer as if from the queue, and is not stored", async () => {
      const bus = await freshBus();
      const handled = [];
      await startIssuer(bus, async (message) => {
        handled.push([message.subject, await openMessage(bus, message, Json)]);
      });
      await deliver(bus, "one");
      expect([handled, await countQueued(bus)]).toEqual([[["reports.critic", report]], 0]);
    });

    test("is queued if the issuer is unknown, has stopped, fails, or the report is large", async () => {
      const bus = await freshBus();
      const handle = vi.fn(() => Promise.reject(new BusError("down")));
      const issuer = await startIssuer(bus, handle);
      for (const name of [undefined, "another", "*", "one"]) await deliver(bus, name);
      await deliver(bus, "one", { large: LARGE });
      await issuer.stop();
      await deliver(bus, "one");
      expect([handle.mock.calls.length, await countQueued(bus)]).toEqual([1, 6]);
    });

    test("is queued at once if the issuer is busy, and in the end if it hangs", async () => {
      const bus = await freshBus();
      const handle = vi.fn(() => new Promise(() => {}));
      await startIssuer(bus, handle);
      const hanging = deliver(bus, "one", { task_id: "first" });
      await expect.poll(() => handle.mock.calls.length).toBe(1);
      await deliver(bus, "one", { task_id: "second" });
      await hanging;
      const queued = await readMessages(bus, "reports.critic");
      expect([handle.mock.calls.length, queued.map(taskIdOfMessage).sort()]).toEqual([
        1,
        ["first", "second"],
      ]);
    });
  });

  test("a worker recalls a run's stops with no read, unless it may have missed one", async () => {
    const bus = await freshBus();
    const stops = new StopWatcher(bus);
    const stop = (runId) => sendJson(bus, `stop.${runId}`, { reason: "Cancelled" }, { owner: runId });
    const recent = new Date(Date.now() + 60_000).toISOString();
    const reads = vi.spyOn(bus, "readNext");
    const readsOf = (runId) => reads.mock.calls.filter(([subject]) => subject === `stop.${runId}`).length;
    await stop("old");
    expect(await stops.recall("old", recent)).toMatchObject({ isStopped: true });

    const listening = new AbortController();
    onTestFinished(() => listening.abort());
    void stops.listen(listening.signal);
    await expect.poll(() => readsOf("*")).toBeGreaterThan(0);
    await stop("new");
    expect([(await stops.recall("quiet", recent)).isStopped, readsOf("quiet")]).toEqual([false, 0]);
    expect(await stops.recall("new", recent)).toMatchObject({ isStopped: true });
    expect(await stops.recall("old", new Date(0).toISOString())).toMatchObject({ isStopped: true });

    const beforeOutage = new Date(Date.now() + 5_000).toISOString();
    vi.spyOn(bus.clock, "now").mockReturnValue(Date.now() + 10_000);
    bus.reconnections++;
    await stops.recall("quiet", beforeOutage);
    expect(readsOf("quiet")).toBe(1);
    vi.spyOn(bus, "status", "get").mockReturnValue("reconnecting");
    await stops.recall("quiet", recent).catch(String);
    expect(readsOf("quiet")).toBe(2);
  });
});
