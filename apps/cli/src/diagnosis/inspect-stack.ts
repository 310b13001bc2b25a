import { randomUUID } from "node:crypto";
import { type Environment, sleep } from "@tercet/base";
import { BusError, connectBus, putBlob } from "@tercet/bus";
import type { Catalogue, Presence } from "@tercet/contracts";
import { accessKindOf, loginBusVariablesOf } from "@tercet/executor/oauth";
import { type StackConfig, withPrivateStack } from "@tercet/local-stack";
import { watchForInterrupt } from "../process/interrupt-signals.ts";
import { probeNeedsOwnStack, probeNothingHasRun, Session } from "../session/session.ts";
import { printer } from "../terminal/output.ts";

export interface StackState {
  /** This list is absent when no lasting stack is up. */
  workers?: Presence[];
  catalogue?: Catalogue;
  /** The catalogue of each specialist, by the specialist's name. */
  catalogues?: Record<string, Catalogue>;
  /** How far this machine's clock is ahead of the bus's. */
  clockSkewMs?: number;
  /** Why the bus cannot store anything. This field is absent when storing works. */
  storageProblem?: string;
}

/**
 * Reads the state of the lasting stack. If no stack is up, starts a real executor on a private bus, to try
 * the tool servers.
 */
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
  const stackConfig = loadStackConfig();
  const mayUseLogins =
    !probeNothingHasRun(env) &&
    Object.values(stackConfig?.tools.servers ?? {}).some(
      (server) => "url" in server && accessKindOf(server) === "login",
    );
  return mayUseLogins
    ? Session.use((session) => tryToolServers({ ...env, ...loginBusVariablesOf(session.env) }, stackConfig))
    : tryToolServers(env, stackConfig);
}

async function tryToolServers(env: Environment, stackConfig: StackConfig | undefined): Promise<StackState> {
  const { signal } = watchForInterrupt();
  const { catalogue, catalogues } = await withPrivateStack(
    { env: () => env, names: stackConfig ? ["executor"] : [], signal, printer },
    async (client) => {
      while (!signal.aborted && (await client.fleet()).catalogue?.starting) await sleep(250);
      return client.fleet();
    },
  );
  return { catalogue, catalogues };
}

async function fetchLastingStackState({ client, env }: Session): Promise<StackState> {
  const clockSkewMs = Date.now() - client.now().getTime();
  return { ...(await client.fleet()), clockSkewMs, storageProblem: await storeTestBlob(env) };
}

/**
 * A server whose disk is full still answers every read, so only a write shows the problem. Returns the
 * error's message, if the write fails. The test blob belongs to no run, so it is deleted when the retention
 * has passed.
 */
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
