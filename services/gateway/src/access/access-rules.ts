import { canonicalJson } from "@tercet/base";
import { ignoreBusError, Peers, type Transport } from "@tercet/bus";
import type { AccessRule } from "@tercet/contracts";

/**
 * The rules of the gateway's own config, and those that orchestrators announce. So a token is restricted even if the
 * gateway was given no config, or has not been restarted since the config changed.
 */
export class AccessRules {
  readonly #own: Map<string, AccessRule>;
  #orchestrators: Peers | undefined;
  /** The last that were heard, which stand while no orchestrator is up. */
  #announced: Map<string, AccessRule>[] = [];

  constructor(own: Map<string, AccessRule>) {
    this.#own = own;
  }

  listenTo(bus: Transport): void {
    this.#orchestrators = new Peers({ bus, worker: "" }, "orchestrator");
  }

  async of(name: string): Promise<AccessRule[]> {
    const live = (await this.#orchestrators?.list().catch(ignoreBusError)) ?? [];
    if (live.length > 0) this.#announced = live.map(({ access = {} }) => new Map(Object.entries(access)));
    const rules = [this.#own, ...this.#announced].flatMap((byName) => byName.get(name) ?? []);
    return [...new Map(rules.map((rule) => [canonicalJson(rule), rule])).values()];
  }
}
