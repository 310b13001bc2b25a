import { type Environment, parseEnvironment, wholeNumberText } from "@tercet/base";
import { Name } from "@tercet/contracts";
import * as z from "zod";

/** How streams and consumers are made. What is unset is left as it is on those that exist. */
export interface Topology {
  namespace: string;
  replicas?: number;
  leaseMs?: number;
}

const TopologySettings = z.object({
  TERCET_NAMESPACE: Name.default("tercet"),
  TERCET_REPLICAS: wholeNumberText(1, 5).optional(),
  TERCET_LEASE_MS: wholeNumberText(100).optional(),
});

export function topologyFrom(env: Environment): Topology {
  const settings = parseEnvironment(TopologySettings, env);
  return {
    namespace: settings.TERCET_NAMESPACE,
    replicas: settings.TERCET_REPLICAS,
    leaseMs: settings.TERCET_LEASE_MS,
  };
}
