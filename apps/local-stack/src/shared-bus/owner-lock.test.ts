import { spawn } from "node:child_process";
import { once } from "node:events";
import { utimesSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { folderWith, listen } from "../../../../test/support/files.ts";
import { acquireOwnerLock } from "./owner-lock.ts";

test("a folder has one owner at a time, and a released lock can be taken", async () => {
  const listener = createServer((socket) => socket.on("error", () => {}).end());
  onTestFinished(() => void listener.close());
  const port = await listen(listener);
  const folder = folderWith({ "keeper-4.lock": "left by an owner that was killed" });
  const contend = async () => {
    const tries = Array.from({ length: 10 }, (_, n) =>
      acquireOwnerLock(folder, { pid: process.pid, port, token: `t${n}` }),
    );
    return (await Promise.all(tries)).filter(Boolean);
  };

  const winners = await contend();
  expect(winners).toHaveLength(1);
  expect(await contend()).toEqual([]);
  await winners[0]();
  expect(await contend()).toHaveLength(1);
});

test("a frozen owner keeps the lock however old its file is, and a killed owner loses it at once", async () => {
  const listening =
    'net.createServer().listen(0, "127.0.0.1", function () { console.log(this.address().port) })';
  const child = spawn(process.execPath, ["--eval", listening], { stdio: ["ignore", "pipe", "ignore"] });
  onTestFinished(() => void child.kill("SIGKILL"));
  const port = Number.parseInt(String(await once(child.stdout, "data")), 10);
  const folder = folderWith();
  const contend = () => acquireOwnerLock(folder, { pid: process.pid, port, token: "newcomer" });
  expect(await acquireOwnerLock(folder, { pid: child.pid, port, token: "first" })).toBeDefined();

  child.kill("SIGSTOP");
  utimesSync(join(folder, "keeper-1.lock"), 0, 0);
  expect(await contend()).toBeUndefined();

  child.kill("SIGKILL");
  await once(child, "exit");
  expect(await contend()).toBeDefined();
});
