import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { folderWith } from "./files.ts";
import { callStep, goalOf } from "./script.ts";
import { startStack } from "./stack.ts";

// The loads that the tests of a shared deployment and its benchmark have in common.

export async function stackForOneTest(options) {
  const stack = await startStack(options);
  onTestFinished(() => stack.stop());
  return stack;
}

export const lookGoal = (key, args = {}, steps = 1) =>
  goalOf(...Array.from({ length: steps }, (_, n) => callStep(`s${n + 1}`, "ledger__look", { key, ...args })));

/** A tool gives the list, and another is called for each item. */
export const batchGoal = (name, count, { tool = "ledger__pay", args = {}, more = [] } = {}) =>
  goalOf(
    callStep("list", "ledger__look", { key: name, list_of: count }),
    callStep("each", tool, { key: { $from: "/item/key" }, ...args }, { for_each: "/steps/list" }),
    ...more,
  );

/** Resolves to the ids, in order. */
export async function submitAll(client, goals) {
  const ids = [];
  for (let start = 0; start < goals.length; start += 100)
    ids.push(...(await Promise.all(goals.slice(start, start + 100).map((goal) => client.submit(goal)))));
  return ids;
}

/** The ledger's calls with `hold_until: latch.path` do not return until it is opened. */
export function newLatch() {
  const path = join(folderWith(), "open");
  const open = () => existsSync(path) || writeFileSync(path, "");
  onTestFinished(open);
  return { path, open };
}

export const untilIdle = ({ client }, timeout = 60_000) =>
  expect
    .poll(
      async () => {
        const { roles, queued_runs } = await client.status();
        return Object.values(roles).reduce((sum, { queued, in_hand }) => sum + queued + in_hand, queued_runs);
      },
      { timeout, interval: 250 },
    )
    .toBe(0);

/** By stream, what `read` finds in each message that is stored. */
export async function searchStreams({ plain }, read) {
  const { streams } = await plain.jetstreamManager();
  const found = {};
  for await (const { config, state } of streams.list()) {
    for (let seq = state.first_seq; seq <= state.last_seq && state.messages > 0; seq++) {
      const message = await streams.getMessage(config.name, { seq }).catch(() => undefined);
      const value = message && read(`${message.subject} ${message.header} ${Buffer.from(message.data)}`);
      if (value) found[config.name] = [...(found[config.name] ?? []), value];
    }
  }
  return found;
}

export async function storedBytes({ plain }) {
  return (await (await plain.jetstreamManager()).getAccountInfo()).storage;
}

const statusOf = ({ child }) => readFileSync(`/proc/${child.pid}/status`, "utf8");
export const memoryMb = (running, field = "VmRSS") =>
  Math.round(new RegExp(`${field}:\\s*(\\d+)`).exec(statusOf(running))[1] / 1_024);
