// On stdio a question does not name its call. These tests are about what that may cost the other calls.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, inRepository, readLines } from "./support/files.ts";
import { openToolbox } from "./support/toolbox.ts";

const LESS_THAN_A_MINUTE_MS = 40_000;

async function openAskingServer(tools) {
  const notes = join(folderWith(), "notes.jsonl");
  const old = {
    command: process.execPath,
    args: [inRepository("test/support/asking-server.mjs")],
    env: { ASKING_NOTES: notes },
  };
  const startsOf = (key) => readLines(notes).filter((note) => note.key === key && note.event === "began");
  return {
    ...(await openToolbox({ old }, { tools })),
    startsOf,
    began: (key) => expect.poll(() => startsOf(key), { timeout: 10_000 }).toHaveLength(1),
    letGo: (key) => writeFileSync(`${notes}.${key}`, ""),
  };
}

test("a tool that only ran beside a refused question still runs in parallel", async () => {
  const server = await openAskingServer({ old__book: { timeout: "200ms" } });
  await expect(server.ask("old__book", { key: "cut", delay: 60_000 })).rejects.toThrow("timed out");
  const beside = server.call("old__slow", { key: "beside" });
  await server.began("beside");
  await expect(server.ask("old__quote", { key: "refused" })).rejects.toThrow("cannot tell which");
  server.letGo("beside");
  await beside;

  const keys = ["one", "two"];
  const calls = keys.map((key) => server.call("old__slow", { key }));
  for (const key of keys) await server.began(key);
  keys.forEach(server.letGo);
  expect(await Promise.all(calls)).toMatchObject([{ ok: true }, { ok: true }]);
});

test("a tool that asks waits until a call that was cut off can no longer be taken for the asker", async () => {
  const server = await openAskingServer({ old__slow: { timeout: "200ms" } });
  await server.accept("old__book", await server.ask("old__book", { key: "first" }), { seats: 1 });
  await expect(server.call("old__slow", { key: "cut" })).rejects.toThrow("timed out");
  const { questions } = await server.ask("old__book", { key: "second" });
  expect(questions.questions[0].elicitation.message).toBe("Seats for second?");
}, 120_000);

test(
  "writes that wait for their turn go to the new process when the server dies",
  async () => {
    const server = await openAskingServer();
    await server.accept("old__book", await server.ask("old__book", { key: "first" }), { seats: 1 });
    const running = server
      .ask("old__book", { key: "running", delay: 60_000 })
      .catch(({ message }) => message);
    await server.began("running");
    const keys = ["second", "third"];
    const waiting = keys.map((key) => server.ask("old__book", { key }));
    await expect(server.call("old__crash", { key: "crash" })).rejects.toThrow();

    expect(await running).toContain("closed");
    const replies = await Promise.all(waiting);
    expect(replies.map(({ questions }) => questions.questions[0].elicitation.message)).toEqual(
      keys.map((key) => `Seats for ${key}?`),
    );
    expect(keys.flatMap(server.startsOf)).toHaveLength(2);
  },
  LESS_THAN_A_MINUTE_MS,
);
