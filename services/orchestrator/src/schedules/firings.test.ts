import { lastTick, nextTick } from "@tercet/config";
import fc from "fast-check";
import { expect, test } from "vitest";
import { onManualFire, onTicks } from "./firings.ts";

const iso = (time) => new Date(time).toISOString();
const termsOf = (cron, more) => ({
  name: "s",
  cron,
  timezone: "Europe/Berlin",
  overlap: "skip",
  missed: "latest",
  ...more,
});

function look(record, terms, time, more) {
  const call = { command_id: "c", sent_at: iso(time), decided_at: iso(time), ...more };
  return onTicks(record, terms, record.through, call);
}
const since = (time) => ({ through: iso(time), firings: [] });
const brief = ({ firings }) => firings.map(({ outcome, tick_at }) => `${outcome} ${tick_at.slice(5, 16)}`);

/** An orchestrator that looks every ten minutes. */
function lookOften(terms, from, hours) {
  let record = since(from);
  for (let step = 1; step <= hours * 6; step++)
    record = look(record, terms, Date.parse(from) + step * 600_000);
  return record.firings.map(({ tick_at }) => tick_at.slice(5, 16));
}

test("a time that the clocks skip runs once, as they jump", () => {
  expect(lookOften(termsOf("30 2 * * *"), "2027-03-27T00:00Z", 60)).toEqual([
    "03-27T01:30",
    "03-28T01:00",
    "03-29T00:30",
  ]);
});

test("a time that comes twice runs once, the first time", () => {
  expect(lookOften(termsOf("30 2 * * *"), "2027-10-30T00:00Z", 60)).toEqual([
    "10-30T00:30",
    "10-31T00:30",
    "11-01T01:30",
  ]);
});

test.each([
  ["0,30 2 * * *", "2027-03-27T23:00Z", ["01:00"]],
  ["0,30 2 * * *", "2027-10-30T23:00Z", ["00:00", "00:30"]],
  ["*/30 2 * * *", "2027-10-30T23:00Z", ["00:00", "00:30"]],
  ["0 */2 * * *", "2027-03-27T23:00Z", ["01:00", "02:00"]],
  ["30 */2 * * *", "2027-10-30T23:00Z", ["00:30"]],
  ["30 2,3 * * *", "2027-03-27T23:00Z", ["01:00", "01:30"]],
])("so it is with %s, in the four hours from %s", (cron, from, ticks) => {
  expect(lookOften(termsOf(cron), from, 4).map((tick) => tick.slice(6))).toEqual(ticks);
});

test.each(["2027-03-27T23:00Z", "2027-10-30T23:00Z"])(
  "an hourly schedule runs each real hour from %s",
  (from) => {
    const hours = [1, 2, 3, 4].map((hour) => iso(Date.parse(from) + hour * 3_600_000).slice(5, 16));
    expect(lookOften(termsOf("0 * * * *"), from, 4)).toEqual(hours);
  },
);

test("the last tick of any span around a change of the clocks is the one that walking finds", () => {
  const changes = fc.constantFrom(
    ["Europe/Berlin", "2027-03-28T01:00Z"],
    ["Europe/Berlin", "2027-10-31T01:00Z"],
    ["America/Santiago", "2027-09-05T04:00Z"],
    ["Australia/Lord_Howe", "2027-04-03T15:00Z"],
  );
  const crons = fc.constantFrom("30 2 * * *", "0 0 * * *", "45 1 * * *", "*/20 * * * *", "15,45 1-3 * * *");
  const minutes = fc.integer({ min: -200, max: 200 });
  const holds = ([timezone, change], cron, ...offsets) => {
    const [after, until] = offsets
      .sort((a, b) => a - b)
      .map((offset) => iso(Date.parse(change) + offset * 60_000));
    const walked = [];
    const timing = { cron, timezone };
    for (
      let tick = nextTick(timing, iso(Date.parse(change) - 4 * 3_600_000));
      tick <= until;
      tick = nextTick(timing, tick)
    )
      if (tick > after) walked.push(tick);
    expect(lastTick(timing, after, until)).toBe(walked.at(-1));
  };
  fc.assert(fc.property(changes, crons, minutes, minutes, holds), { seed: 8, numRuns: 80 });
});

test("of the ticks missed while down, the latest runs or none does, and none is decided twice", () => {
  const [down, back] = [since("2027-01-01T12:00Z"), "2027-01-05T09:00Z"];
  const caughtUp = look(down, termsOf("0 2 * * *"), back);
  expect(brief(caughtUp)).toEqual(["missed 01-02T01:00", "starting 01-05T01:00"]);
  expect(caughtUp.firings.map(({ reason, run_id }) => reason ?? run_id)).toEqual([
    expect.stringContaining("up to 2027-01-04T01:00"),
    "auto-s-20270105T010000Z",
  ]);
  expect(look(caughtUp, termsOf("0 2 * * *"), back)).toBe(caughtUp);

  const skipping = termsOf("0 2 * * *", { missed: "skip" });
  expect(brief(look(down, skipping, back))).toEqual(["missed 01-02T01:00"]);
  expect(brief(look(down, skipping, "2027-01-02T01:00:59Z"))).toEqual(["starting 01-02T01:00"]);
});

test("a year of missed seconds is one run", () => {
  const record = look(since("2027-01-01T00:00Z"), termsOf("* * * * * *"), "2028-01-01T00:00Z");
  expect(record.firings.map(({ run_id }) => run_id)).toEqual([undefined, "auto-s-20280101T000000Z"]);
});

test("overlap holds for ticks and calls, and the record stays small without forgetting the last run", () => {
  const terms = termsOf("0 * * * *");
  let record = {
    ...since("2027-01-01T00:00Z"),
    firings: [{ outcome: "started", run_id: "old", tick_at: "" }],
  };
  for (let hour = 1; hour <= 30; hour++)
    record = look(record, terms, Date.UTC(2027, 0, 1, hour), { unfinished: "old" });
  expect(record.firings.map(({ outcome }) => outcome)).toEqual(["started", ...Array(20).fill("skipped")]);

  const call = { principal: "ops", stamp: "1", sent_at: iso(0), unfinished: "old" };
  expect(onManualFire(record, terms, call).firings.at(-1).reason).toContain("Run old had not ended");
  expect(onManualFire(record, { ...terms, overlap: "allow" }, call)).toMatchObject({
    through: record.through,
  });
  expect(onManualFire(record, { ...terms, overlap: "allow" }, call).firings.at(-1).run_id).toBe("auto-s-1");
});
