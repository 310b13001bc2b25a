import { userInfo } from "node:os";
import { parse } from "node:path";
import { check, type Environment, valueOrThrow } from "@tercet/base";
import { connectBus } from "@tercet/bus";
import { Name } from "@tercet/contracts";
import { Client } from "./client.ts";

export interface ClientOptions {
  /** The variables that `NATS_URL` and the other settings are read from. By default, the process's environment. */
  env?: Environment;
  /** The name that a run's log records for this client's answers. By default, the name of the `.nk` or `.creds` file, or else of the operating system's user. */
  principal?: string;
}

export async function connect({
  env = process.env,
  principal = readDefaultPrincipal(env),
}: ClientOptions = {}): Promise<Client> {
  valueOrThrow(check(Name, principal, ["principal"]), "The client's principal");
  return new Client(await connectBus(env, { name: "tercet-client" }), principal);
}

function readDefaultPrincipal({ NATS_NKEY, NATS_CREDS }: Environment): string {
  const { name, ext } = parse(NATS_NKEY || NATS_CREDS || "");
  return ext === ".nk" || ext === ".creds" ? toValidName(name) : readUserName();
}

const toValidName = (text: string) => text.replace(/[^\w-]/g, "_") || "unknown";

function readUserName(): string {
  try {
    return toValidName(userInfo().username);
  } catch {
    // A container's user may have no name.
    return "unknown";
  }
}
