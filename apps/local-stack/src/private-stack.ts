import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { connectBus, type Environment, type Transport } from "@tercet/bus";
import { secretsIn } from "@tercet/bus/server";
import { type Client, connect } from "@tercet/client";
import { tell } from "../../cli/src/terminal/output.ts";
import { prepareBus } from "./data-folder/private-folder.ts";
import { findNatsServer } from "./nats-server/ensure-program.ts";
import { startNatsServer } from "./nats-server/start-server.ts";
import { type Program, startServices } from "./services/start-services.ts";
import { pointedAt } from "./shared-bus/attach.ts";

interface PrivateStackOptions {
  /** Given the stack's own folder, which is removed afterwards. */
  env(folder: string): Environment;
  names?: Program[];
  orchestration?: string;
  signal: AbortSignal;
}

/** A stack that shares nothing with the user's runs, and leaves nothing. */
export function withPrivateStack<T>(
  { env: envIn, ...options }: PrivateStackOptions,
  act: (client: Client, folder: string, consoleUrl: string | undefined) => Promise<T>,
): Promise<T> {
  return withPrivateServer(async (url, folder) => {
    const env = pointedAt({ url, dataDir: folder }, envIn(folder));
    const client = await connect({ env });
    try {
      const services = await startServices({ env, logFile: join(folder, "services.log"), ...options });
      return await act(client, folder, services.url).finally(services.stop);
    } finally {
      await client.close();
    }
  });
}

/** The same with no service, for a command that does their work itself. */
export function withPrivateBus<T>(act: (bus: Transport) => Promise<T>): Promise<T> {
  return withPrivateServer(async (url, folder) => {
    const bus = await connectBus(pointedAt({ url, dataDir: folder }, {}), { name: "tercet-private" });
    return act(bus).finally(() => bus.close());
  });
}

async function withPrivateServer<T>(act: (url: string, folder: string) => Promise<T>): Promise<T> {
  const program = await findNatsServer({ env: process.env, say: tell });
  const folder = await mkdtemp(join(tmpdir(), "tercet-"));
  try {
    prepareBus(folder, { keepsData: false });
    const args = ["--config", secretsIn(folder).serverConfig];
    const server = await startNatsServer({ program, storeDir: folder, args });
    return await act(server.url, folder).finally(server.stop);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
