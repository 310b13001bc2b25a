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

export interface PrivateStack {
  client: Client;
  folder: string;
  /** The file to which the services log. It is removed with the folder. */
  logFile: string;
  consoleUrl: string | undefined;
  stop(): Promise<void>;
}

/** Starts a stack in a temporary folder. The stack shares nothing with the user's runs, and leaves nothing behind. */
export async function startPrivateStack({
  env: envForFolder,
  ...options
}: PrivateStackOptions): Promise<PrivateStack> {
  const { url, folder, stop: stopServer } = await startPrivateServer(options.printer);
  let client: Client | undefined;
  const closeBus = async () => {
    await Promise.resolve(client?.close()).finally(stopServer);
  };
  try {
    const env = envForLocalBus({ url, dataDir: folder }, envForFolder(folder));
    client = await connect({ env });
    const logFile = join(folder, "services.log");
    const { consoleUrl, stop } = await startServices({ env, logFile, ...options });
    return { client, folder, logFile, consoleUrl, stop: () => stop().finally(closeBus) };
  } catch (error) {
    await closeBus();
    throw error;
  }
}

/** Runs `action` on a private stack, and then stops the stack. */
export async function withPrivateStack<T>(
  options: PrivateStackOptions,
  action: (client: Client, folder: string, consoleUrl: string | undefined) => Promise<T>,
): Promise<T> {
  const { client, folder, consoleUrl, stop } = await startPrivateStack(options);
  try {
    return await action(client, folder, consoleUrl);
  } finally {
    await stop();
  }
}

/**
 * Runs `action` on a temporary bus with no services, for a command that calls the services' handlers itself.
 */
export async function withPrivateBus<T>(
  printer: Printer,
  action: (bus: Transport) => Promise<T>,
): Promise<T> {
  const { url, folder, stop } = await startPrivateServer(printer);
  try {
    const bus = await connectBus(envForLocalBus({ url, dataDir: folder }, {}), { name: "tercet-private" });
    return await action(bus).finally(() => bus.close());
  } finally {
    await stop();
  }
}

async function startPrivateServer(printer: Printer) {
  const program = await ensureNatsServerProgram({ env: process.env, printNotice: printer.printNotice });
  const folder = await mkdtemp(join(tmpdir(), "tercet-"));
  const removeFolder = () => rm(folder, { recursive: true, force: true });
  try {
    writeBusKeyAndConfig(folder, { keepsData: false });
    const args = ["--config", localStackSecretPaths(folder).serverConfig];
    const server = await startNatsServer({ program, storeDir: folder, args });
    return { url: server.url, folder, stop: () => server.stop().finally(removeFolder) };
  } catch (error) {
    await removeFolder();
    throw error;
  }
}
