import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Environment } from "@tercet/base";
import { connectBus, type Transport } from "@tercet/bus";
import { type Client, connect } from "@tercet/client";
import { localStackSecretPaths } from "@tercet/config";
import { writeBusKeyAndConfig } from "./data-folder/private-folder.ts";
import { ensureNatsServerProgram } from "./nats-server/ensure-program.ts";
import { startNatsServer } from "./nats-server/start-server.ts";
import type { Printer } from "./printer.ts";
import { type ServiceName, startServices } from "./services/start-services.ts";
import { envForLocalBus } from "./shared-bus/attach.ts";

interface PrivateStackOptions {
  /** Makes the services' environment from the stack's temporary folder, which is removed afterwards. */
  env(folder: string): Environment;
  names?: ServiceName[];
  orchestratorConfigPath?: string;
  signal: AbortSignal;
  printer: Printer;
}

/**
 * Runs `action` on a stack in a temporary folder. The stack shares nothing with the user's runs, and leaves
 * nothing behind.
 */
export function withPrivateStack<T>(
  { env: envForFolder, ...options }: PrivateStackOptions,
  action: (client: Client, folder: string, consoleUrl: string | undefined) => Promise<T>,
): Promise<T> {
  return withPrivateServer(options.printer, async (url, folder) => {
    const env = envForLocalBus({ url, dataDir: folder }, envForFolder(folder));
    const client = await connect({ env });
    try {
      const services = await startServices({ env, logFile: join(folder, "services.log"), ...options });
      return await action(client, folder, services.consoleUrl).finally(services.stop);
    } finally {
      await client.close();
    }
  });
}

/**
 * Runs `action` on a temporary bus with no services, for a command that calls the services' handlers itself.
 */
export function withPrivateBus<T>(printer: Printer, action: (bus: Transport) => Promise<T>): Promise<T> {
  return withPrivateServer(printer, async (url, folder) => {
    const bus = await connectBus(envForLocalBus({ url, dataDir: folder }, {}), { name: "tercet-private" });
    return action(bus).finally(() => bus.close());
  });
}

async function withPrivateServer<T>(
  printer: Printer,
  action: (url: string, folder: string) => Promise<T>,
): Promise<T> {
  const program = await ensureNatsServerProgram({ env: process.env, printNotice: printer.printNotice });
  const folder = await mkdtemp(join(tmpdir(), "tercet-"));
  try {
    writeBusKeyAndConfig(folder, { keepsData: false });
    const args = ["--config", localStackSecretPaths(folder).serverConfig];
    const server = await startNatsServer({ program, storeDir: folder, args });
    return await action(server.url, folder).finally(server.stop);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
