import { Name, readEnvironment, wholeNumber } from "@tercet/contracts";
import * as z from "zod";

export type Environment = Record<string, string | undefined>;

/** How streams and consumers are made. What is unset is left as it is on those that exist. */
export interface Topology {
  namespace: string;
  replicas?: number;
  leaseMs?: number;
}

const TopologySettings = z.object({
  TERCET_NAMESPACE: Name.default("tercet"),
  TERCET_REPLICAS: wholeNumber(1, 5).optional(),
  TERCET_LEASE_MS: wholeNumber(100).optional(),
});

export function topologyFrom(env: Environment): Topology {
  const settings = readEnvironment(TopologySettings, env);
  return {
    namespace: settings.TERCET_NAMESPACE,
    replicas: settings.TERCET_REPLICAS,
    leaseMs: settings.TERCET_LEASE_MS,
  };
}
