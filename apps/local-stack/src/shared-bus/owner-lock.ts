import { link, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { connect, type Socket } from "node:net";
import { join } from "node:path";
import { probeHasExited, tryParseJson } from "@tercet/base";
import * as z from "zod";

// Two nats-servers on one store would ruin the store, so only the bus owner that has this lock may start a
// server.
//
// Lock files are numbered, and the highest number counts. When an owner has died, a new owner creates the
// next number. Deleting the dead owner's file instead would be a race, because a second new owner could
// delete the first one's new file.
//
// proper-lockfile judges a lock by its age, so a frozen owner would lose it, and a killed owner would keep it
// for a while. Several callers that race for a stale lock can also all win it.
// Libraries that use flock need a native addon, which the bundle cannot hold.

const LockOwner = z.object({ pid: z.int(), port: z.int(), token: z.string() });
type LockOwner = z.infer<typeof LockOwner>;

/** A stack that is already up is found by this name, so the name must not change. */
const lockPathOf = (dataDir: string, number: number) => join(dataDir, `keeper-${number}.lock`);

async function listLockNumbers(dataDir: string): Promise<number[]> {
  const names = await readdir(dataDir).catch(() => []);
  return names.flatMap((name) => /^keeper-(\d+)\.lock$/.exec(name)?.slice(1) ?? []).map(Number);
}

const readLatestLockNumber = async (dataDir: string) => Math.max(0, ...(await listLockNumbers(dataDir)));

/**
 * Connects to the owner that a lock file names, by default the latest. Returns `undefined` if that owner is
 * not alive.
 */
export async function connectToBusOwner(dataDir: string, number?: number) {
  const text = await readFile(
    lockPathOf(dataDir, number ?? (await readLatestLockNumber(dataDir))),
    "utf8",
  ).catch(() => "");
  const owner = LockOwner.safeParse(tryParseJson(text)).data;
  if (!owner || probeHasExited(owner.pid)) return undefined;
  const socket = await new Promise<Socket | undefined>((resolve) => {
    const connection = connect({ host: "127.0.0.1", port: owner.port, allowHalfOpen: true });
    connection.once("connect", () => resolve(connection)).on("error", () => resolve(undefined));
  });
  return socket && { socket, token: owner.token };
}

/** Returns a function that releases the lock, or `undefined` if another bus owner has the lock. */
export async function acquireOwnerLock(
  dataDir: string,
  owner: LockOwner,
): Promise<(() => Promise<void>) | undefined> {
  const previousNumber = await readLatestLockNumber(dataDir);
  const otherOwner = await connectToBusOwner(dataDir, previousNumber);
  if (otherOwner) return void otherOwner.socket.destroy();

  // A hard link appears with its whole contents, or fails because the name is in use. So no reader sees a
  // half-written lock file.
  const path = lockPathOf(dataDir, previousNumber + 1);
  const draftPath = `${path}.${owner.token}`;
  await writeFile(draftPath, JSON.stringify(owner), { mode: 0o600 });
  const isLinked = await link(draftPath, path).then(
    () => true,
    (error: NodeJS.ErrnoException) => (error.code === "EEXIST" ? false : Promise.reject(error)),
  );
  await rm(draftPath);
  if (!isLinked || (await readLatestLockNumber(dataDir)) !== previousNumber + 1) return undefined;

  const olderNumbers = (await listLockNumbers(dataDir)).filter((number) => number <= previousNumber);
  await Promise.all(olderNumbers.map((number) => rm(lockPathOf(dataDir, number), { force: true })));
  // The file is emptied and not deleted, so that its number is never used again.
  return () => writeFile(path, "").catch(() => undefined);
}
