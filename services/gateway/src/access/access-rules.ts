import { canonicalJson } from "@tercet/base";
import { BusError, ignoreBusError, Peers, type Transport } from "@tercet/bus";
import type { AccessRule } from "@tercet/contracts";

/**
 * The rules of the gateway's own config, and those that orchestrators announce. So a token is restricted even if the
 * gateway was given no config, or has not been restarted since the config changed.
 */
export class AccessRules {
  readonly #own: Map<string, AccessRule> | undefined;
  #orchestrators: Peers | undefined;
  /** The last that were heard, which stand while no orchestrator is up. */
  #announced: Map<string, AccessRule>[] = [];

  /** `own` is `undefined` if the rules are not known. Nobody is then let in until an orchestrator has been heard. */
  constructor(own: Map<string, AccessRule> | undefined) {
    this.#own = own;
  }

  listenTo(bus: Transport): void {
    this.#orchestrators = new Peers({ bus, worker: "" }, "orchestrator");
  }

  async of(name: string): Promise<AccessRule[]> {
    const live = (await this.#orchestrators?.list().catch(ignoreBusError)) ?? [];
    if (live.length > 0) this.#announced = live.map(({ access = {} }) => new Map(Object.entries(access)));
    if (!this.#own && this.#announced.length === 0)
      throw new BusError(
        "The gateway has no config and has heard no orchestrator, so it does not know what this token may see. Start an orchestrator, or give the gateway TERCET_CONFIG.",
      );
    const rules = [this.#own, ...this.#announced].flatMap((byName) => byName?.get(name) ?? []);
    return [...new Map(rules.map((rule) => [canonicalJson(rule), rule])).values()];
  }
}
