import { link, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { connect, type Socket } from "node:net";
import { join } from "node:path";
import { tryJson } from "@tercet/contracts";
import * as z from "zod";

/**
 * Two servers on one store would ruin it, so a data folder has one keeper. Lock files are numbered, and
 * a newcomer takes the next number rather than deleting a dead keeper's file, which two could do at once.
 */

const LockOwner = z.object({ pid: z.int(), port: z.int(), token: z.string() });
type LockOwner = z.infer<typeof LockOwner>;

const lockPathOf = (dataDir: string, number: number) => join(dataDir, `keeper-${number}.lock`);

async function listLockNumbers(dataDir: string): Promise<number[]> {
  const names = await readdir(dataDir).catch(() => []);
  return names.flatMap((name) => /^keeper-(\d+)\.lock$/.exec(name)?.slice(1) ?? []).map(Number);
}

const readLatestLockNumber = async (dataDir: string) => Math.max(0, ...(await listLockNumbers(dataDir)));

/** A connection to the folder's keeper, if one is alive. */
export async function connectToBusOwner(dataDir: string, number?: number) {
  const text = await readFile(
    lockPathOf(dataDir, number ?? (await readLatestLockNumber(dataDir))),
    "utf8",
  ).catch(() => "");
  const owner = LockOwner.safeParse(tryJson(text)).data;
  if (!owner || !probeProcess(owner.pid)) return undefined;
  const socket = await new Promise<Socket | undefined>((resolve) => {
    const connection = connect({ host: "127.0.0.1", port: owner.port, allowHalfOpen: true });
    connection.once("connect", () => resolve(connection)).on("error", () => resolve(undefined));
  });
  return socket && { socket, token: owner.token };
}

/** Gives a function that releases the lock, or `undefined` if another keeper has it. */
export async function acquireOwnerLock(
  dataDir: string,
  owner: LockOwner,
): Promise<(() => Promise<void>) | undefined> {
  const previousNumber = await readLatestLockNumber(dataDir);
  const otherOwner = await connectToBusOwner(dataDir, previousNumber);
  if (otherOwner) return void otherOwner.socket.destroy();

  // A link appears with its contents, or fails because the name is taken.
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
  return () => writeFile(path, "").catch(() => undefined);
}

function probeProcess(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return error instanceof Error && "code" in error && error.code === "EPERM";
  }
}
