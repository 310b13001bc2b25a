import { link, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { connect, type Socket } from "node:net";
import { join } from "node:path";
import { tryJson } from "@tercet/contracts";
import * as z from "zod";

/**
 * Two servers on one store would ruin it, so a data folder has one keeper. Lock files are numbered, and
 * a newcomer takes the next number rather than deleting a dead keeper's file, which two could do at once.
 */

const Holder = z.object({ pid: z.int(), port: z.int(), token: z.string() });
type Holder = z.infer<typeof Holder>;

const lockFile = (dataDir: string, number: number) => join(dataDir, `keeper-${number}.lock`);

async function lockNumbers(dataDir: string): Promise<number[]> {
  const names = await readdir(dataDir).catch(() => []);
  return names.flatMap((name) => /^keeper-(\d+)\.lock$/.exec(name)?.slice(1) ?? []).map(Number);
}

const latestNumber = async (dataDir: string) => Math.max(0, ...(await lockNumbers(dataDir)));

/** A connection to the folder's keeper, if one is alive. */
export async function reachKeeper(dataDir: string, number?: number) {
  const text = await readFile(lockFile(dataDir, number ?? (await latestNumber(dataDir))), "utf8").catch(
    () => "",
  );
  const holder = Holder.safeParse(tryJson(text)).data;
  if (!holder || !isAlive(holder.pid)) return undefined;
  const socket = await new Promise<Socket | undefined>((resolve) => {
    const opening = connect({ host: "127.0.0.1", port: holder.port, allowHalfOpen: true });
    opening.once("connect", () => resolve(opening)).on("error", () => resolve(undefined));
  });
  return socket && { socket, token: holder.token };
}

/** Gives a function that releases the lock, or `undefined` if another keeper has it. */
export async function takeLock(dataDir: string, holder: Holder): Promise<(() => Promise<void>) | undefined> {
  const previous = await latestNumber(dataDir);
  const other = await reachKeeper(dataDir, previous);
  if (other) return void other.socket.destroy();

  // A link appears with its contents, or fails because the name is taken.
  const path = lockFile(dataDir, previous + 1);
  const draft = `${path}.${holder.token}`;
  await writeFile(draft, JSON.stringify(holder), { mode: 0o600 });
  const taken = await link(draft, path).then(
    () => true,
    (error: NodeJS.ErrnoException) => (error.code === "EEXIST" ? false : Promise.reject(error)),
  );
  await rm(draft);
  if (!taken || (await latestNumber(dataDir)) !== previous + 1) return undefined;

  const older = (await lockNumbers(dataDir)).filter((number) => number <= previous);
  await Promise.all(older.map((number) => rm(lockFile(dataDir, number), { force: true })));
  return () => writeFile(path, "").catch(() => undefined);
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return error instanceof Error && "code" in error && error.code === "EPERM";
  }
}
