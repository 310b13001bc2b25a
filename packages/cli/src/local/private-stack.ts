import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Environment } from "@tercet/bus";
import { findNatsServer, startNatsServer } from "@tercet/bus/server";
import { type Client, connect } from "@tercet/client";
import type { Service } from "@tercet/contracts";
import { tell } from "../terminal/output.ts";
import { pointedAt } from "./attach.ts";
import { startServices } from "./services.ts";

interface PrivateStackOptions {
  /** Given the stack's own folder, which is removed afterwards. */
  env(folder: string): Environment;
  names?: Service[];
  signal: AbortSignal;
}

/** A stack that shares nothing with the user's runs, and leaves nothing. */
export async function withPrivateStack<T>(
  options: PrivateStackOptions,
  act: (client: Client, folder: string) => Promise<T>,
): Promise<T> {
  const program = await findNatsServer({ env: process.env, say: tell });
  const folder = await mkdtemp(join(tmpdir(), "tercet-"));
  const undo = [() => rm(folder, { recursive: true, force: true })];
  try {
    const server = await startNatsServer({ program, storeDir: folder });
    undo.push(server.stop);
    const env = pointedAt(server.url, options.env(folder));
    const client = await connect({ env });
    undo.push(() => client.close());
    const services = await startServices({
      env,
      logFile: join(folder, "services.log"),
      names: options.names,
      signal: options.signal,
    });
    undo.push(services.stop);
    return await act(client, folder);
  } finally {
    for (const step of undo.reverse()) await step();
  }
}
