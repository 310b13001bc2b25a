import { InputError } from "@tercet/base";
import { connectBus, type Transport } from "@tercet/bus";
import { loadConfig, loadSecrets, loadToolServer, Redactor } from "@tercet/config";
import type { HttpServer } from "@tercet/executor/oauth";
import { Session } from "../session/session.ts";

export interface ConfiguredServer {
  name: string;
  config: HttpServer;
  redactor: Redactor;
}

export function loadHttpServer(givenName: string): ConfiguredServer {
  const config = loadConfig(process.env);
  const { name, server } = loadToolServer(config, process.env, givenName);
  if (!("url" in server))
    throw new InputError(
      `The tool server ${name} is a program, so it has no sign-in. Give it its credentials in its env.`,
    );
  return { name, config: server, redactor: new Redactor(loadSecrets(config, process.env)) };
}

/** Acts on the bus where this folder's executors look for logins. */
export function withLoginBus<T>(action: (bus: Transport, signal: AbortSignal) => Promise<T>): Promise<T> {
  return Session.use(async ({ env, signal }) => {
    const bus = await connectBus(env, { name: "tercet-login" });
    return action(bus, signal).finally(() => bus.close());
  });
}
