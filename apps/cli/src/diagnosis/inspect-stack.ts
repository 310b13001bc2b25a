import { randomUUID } from "node:crypto";
import { BusError, connectBus, type Environment, pause, putBlob } from "@tercet/bus";
import type { Catalogue, Presence } from "@tercet/contracts";
import { type StackConfig, withPrivateStack } from "@tercet/local-stack";
import { watchForInterrupt } from "../process/interrupt-signals.ts";
import { probeNeedsOwnStack, Session } from "../session/session.ts";
import { printer } from "../terminal/output.ts";

export interface StackState {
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
export async function fetchStackState(
  env: Environment,
  loadStackConfig: () => StackConfig | undefined,
): Promise<StackState> {
  const lastingStack = (await probeNeedsOwnStack(env))
    ? undefined
    : await Session.use(async (session) =>
        session.isTemporary ? undefined : fetchLastingStackState(session),
      );
  if (lastingStack) return lastingStack;
  const { signal } = watchForInterrupt();
  const { catalogue, catalogues } = await withPrivateStack(
    { env: () => env, names: loadStackConfig() ? ["executor"] : [], signal, printer },
    async (client) => {
      while (!signal.aborted && (await client.fleet()).catalogue?.starting) await pause(250);
      return client.fleet();
    },
  );
  return { catalogue, catalogues };
}

async function fetchLastingStackState({ client, env }: Session): Promise<StackState> {
  const clockSkewMs = Date.now() - client.now().getTime();
  return { ...(await client.fleet()), clockSkewMs, storageProblem: await storeTestBlob(env) };
}

/** A server that has no room answers every read as usual. The few bytes go with the retention, as the blobs of no run do. */
async function storeTestBlob(env: Environment): Promise<string | undefined> {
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
