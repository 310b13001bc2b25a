import { join, resolve } from "node:path";
import type { Environment } from "@tercet/base";

export function dataDirOf(env: Environment): string {
  return resolve(env.TERCET_DATA_DIR || ".tercet");
}

/** The paths of what lets a program into the local stack of a data folder. */
export function localStackSecretPaths(dataDir: string) {
  // The folder is not called `secrets`, because a data folder that has other uses may already have one.
  const folder = join(dataDir, "stack-secrets");
  return {
    folder,
    /** Not named `.nk`, or a client would answer under the file's name in place of its user's. */
    busSeed: join(folder, "bus.seed"),
    /** Holds the server's host and port, while it runs. */
    busAddress: join(folder, "bus.address"),
    serverConfig: join(folder, "nats.conf"),
    gatewayToken: join(folder, "gateway.token"),
  };
}
