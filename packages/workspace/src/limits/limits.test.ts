import { parseWorkspaceSettings } from "@tercet/config";
import { beforeEach, expect, test } from "vitest";
import { folderWith } from "../../../../test/support/files.ts";
import { need } from "../../../../test/support/programs.ts";
import { runWith } from "../sandbox/sandbox.fixtures.ts";
import { isNearlyFull } from "./disk.ts";
import { GIB, MIB } from "./sizes.ts";

beforeEach((context) => void need("bwrap", context));

/** `tail` keeps what it has read until the pipe closes. */
const holding = (mebibytes) => `{ head -c ${mebibytes}M /dev/zero; sleep 600; } | tail -c ${mebibytes}M`;

const MEMORY_ENDING = /^was stopped at its memory limit of 32 MiB.*workspace\.max_memory/;
const DISK_ENDING = /^was stopped at its disk limit of 8 MiB.*workspace\.max_disk/;

test.each([
  ["many processes", true, `for n in 1 2 3 4 5 6; do ${holding(8)} & done; wait`],
  ["many processes with no sandbox", false, `for n in 1 2 3 4 5 6; do ${holding(8)} & done; wait`],
  ["a process in a session of its own", true, `(setsid sh -c '${holding(48)}' &); sleep 600`],
  ["/tmp and /dev/shm together", true, "head -c 20M /dev/zero | tee /tmp/a >/dev/shm/b; sleep 600"],
])("the memory limit holds for %s", async (_name, sandbox, command) => {
  expect(await runWith({ max_memory: "32MiB", sandbox }, command)).toMatchObject({
    ok: false,
    exitCode: undefined,
    ending: expect.stringMatching(MEMORY_ENDING),
  });
});

test("address space that is only reserved, and pages that forks share, are not held against a command", async () => {
  const reserve = "node -e 'kept = new ArrayBuffer(2 ** 31); setTimeout(() => {}, 200)'";
  const fork = `big=$(head -c 8M /dev/zero | tr '\\0' x); for n in $(seq 12); do (sleep 0.3; :) & done; wait`;
  expect(await runWith({ max_memory: "64MiB" }, `${reserve} && ${fork}`)).toMatchObject({ exitCode: 0 });
});

test("the kernel is told to end a command first when memory runs out", async () => {
  expect((await runWith({}, "cat /proc/self/oom_score_adj")).output).toBe("1000\n");
});

test.each([
  ["the workspace and the home folder together", "head -c 6M /dev/zero | tee a >~/b; sleep 600"],
  ["many small files", "head -c 3000 /dev/zero | split -b 1 -a 4; sleep 600"],
  ["a file that has no name", "exec >a; rm a; head -c 12M /dev/zero; sleep 600"],
])("the disk limit holds for %s", async (_name, command) => {
  expect(await runWith({ max_disk: "8MiB" }, command)).toMatchObject({
    ok: false,
    stoppedAt: "disk",
    ending: expect.stringMatching(DISK_ENDING),
  });
});

// This goes by the disk's free space, which another test may add to at the same moment.
test("the disk limit holds for a command that ends at once", { retry: 3 }, async () => {
  expect((await runWith({ max_disk: "8MiB" }, "head -c 24M /dev/zero >a")).ending).toMatch(DISK_ENDING);
});

test("earlier commands' files count, and a command may still remove them", async () => {
  const root = folderWith({ earlier: Buffer.alloc(7 * MIB) });
  const run = (command) => runWith({ max_disk: "8MiB" }, command, { root });
  expect((await run("head -c 4M /dev/zero >later; sleep 600")).ending).toMatch(DISK_ENDING);
  expect(await run("rm later")).toMatchObject({ ok: true });
});

test("a command leaves the disk some bytes and some inodes, even if it had few", () => {
  const space = (bytes, ffree = 1e6) => ({ bavail: bytes / 4096, bsize: 4096, ffree });
  expect(isNearlyFull(space(9 * GIB), space(2 * GIB))).toBe(false);
  expect(isNearlyFull(space(9 * GIB), space(900 * MIB))).toBe(true);
  expect(isNearlyFull(space(300 * MIB), space(200 * MIB))).toBe(false);
  expect(isNearlyFull(space(300 * MIB), space(100 * MIB))).toBe(true);
  expect(isNearlyFull(space(9 * GIB), space(9 * GIB, 1000))).toBe(true);
  expect(isNearlyFull(space(9 * GIB, 0), space(9 * GIB, 0))).toBe(false);
});

test("both limits are on by default, and a size needs a unit", () => {
  const parse = (workspace) => parseWorkspaceSettings({ folder: "/", sections: { workspace } }, {});
  expect([Number.isFinite(parse({}).max_memory), parse({}).max_disk]).toEqual([true, 20 * GIB]);
  expect(parse({ max_memory: "1.5 GB", max_disk: "none" })).toMatchObject({
    max_memory: 1.5e9,
    max_disk: 1 / 0,
  });
  for (const size of [4096, "4096", "4G", "-1GiB"])
    expect(() => parse({ max_disk: size })).toThrow(/max_disk.*such as 512MiB/);
  expect(() => parse({ max_memory: "0MiB" })).toThrow("more than 0");
});
