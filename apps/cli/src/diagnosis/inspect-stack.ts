import { randomUUID } from "node:crypto";
import { BusError, connectBus, type Environment, pause, putBlob } from "@tercet/bus";
import type { Catalogue, Presence } from "@tercet/contracts";
import { withPrivateStack } from "@tercet/local-stack";
import { interruption } from "../process/interrupt-signals.ts";
import type { Setup } from "../session/preflight.ts";
import { nothingIsUp, Session } from "../session/session.ts";

export interface Fleet {
  /** Absent when no lasting stack is up. */
  workers?: Presence[];
  catalogue?: Catalogue;
  /** By specialist. */
  catalogues?: Record<string, Catalogue>;
  /** How far this machine's clock is ahead of the bus's. */
  clockSkewMs?: number;
  /** Why the bus stores nothing, if it does not. */
  storageProblem?: string;
}

/** With no stack up, the tool servers are tried by a real executor, on a bus of its own. */
export async function inspectFleet(env: Environment, setup: () => Setup | undefined): Promise<Fleet> {
  const lasting = (await nothingIsUp(env))
    ? undefined
    : await Session.use(async (session) => (session.temporary ? undefined : inspectLasting(session)));
  if (lasting) return lasting;
  const { signal } = interruption();
  const { catalogue, catalogues } = await withPrivateStack(
    { env: () => env, names: setup() ? ["executor"] : [], signal },
    async (client) => {
      while (!signal.aborted && (await client.fleet()).catalogue?.starting) await pause(250);
      return client.fleet();
    },
  );
  return { catalogue, catalogues };
}

async function inspectLasting({ client, env }: Session): Promise<Fleet> {
  const clockSkewMs = Date.now() - client.now().getTime();
  return { ...(await client.fleet()), clockSkewMs, storageProblem: await tryToStore(env) };
}

/** A server that has no room answers every read as usual. The few bytes go with the retention, as the blobs of no run do. */
async function tryToStore(env: Environment): Promise<string | undefined> {
  const bus = await connectBus(env, { name: "tercet-doctor" });
  try {
    await putBlob(bus.blobs, `doctor-${randomUUID()}`, Buffer.from("room"));
    return undefined;
  } catch (error) {
    if (error instanceof BusError) return error.message;
    throw error;
  } finally {
    await bus.close();
  }
}
