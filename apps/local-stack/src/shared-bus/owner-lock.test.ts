import { createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { folderWith, listen } from "../../../../test/support/files.ts";
import { takeLock } from "./owner-lock.ts";

test("a folder has one keeper at a time, and a released lock can be taken", async () => {
  const door = createServer((socket) => socket.on("error", () => {}).end());
  onTestFinished(() => void door.close());
  const port = await listen(door);
  const folder = folderWith({ "keeper-4.lock": "left by a keeper that was killed" });
  const contend = async () => {
    const tries = Array.from({ length: 10 }, (_, n) =>
      takeLock(folder, { pid: process.pid, port, token: `t${n}` }),
    );
    return (await Promise.all(tries)).filter(Boolean);
  };

  const winners = await contend();
  expect(winners).toHaveLength(1);
  expect(await contend()).toEqual([]);
  await winners[0]();
  expect(await contend()).toHaveLength(1);
});
