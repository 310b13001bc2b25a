import { type Environment, pause } from "@tercet/bus";
import type { Catalogue, Presence } from "@tercet/contracts";
import { interruption } from "./interruption.ts";
import { withPrivateStack } from "./local/private-stack.ts";
import type { Setup } from "./preflight.ts";
import { nothingIsUp, Session } from "./session.ts";

export interface Fleet {
  /** Absent when no lasting stack is up. */
  workers?: Presence[];
  catalogue?: Catalogue;
  /** By specialist. */
  catalogues?: Record<string, Catalogue>;
}

/** With no stack up, the tool servers are tried by a real executor, on a bus of its own. */
export async function inspectFleet(env: Environment, setup: () => Setup | undefined): Promise<Fleet> {
  const lasting = (await nothingIsUp(env))
    ? undefined
    : await Session.use(async ({ client, temporary }) => (temporary ? undefined : client.fleet()));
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
