import { escapeControlCharacters } from "@tercet/base";
import { type Destination, describeDestination } from "@tercet/network";

const MOST_HOSTS_NAMED = 5;
const LONGEST_NAME = 300;

/** The hosts that a command did not reach. A package manager itself often says only that a proxy failed. */
export class ConnectionProblems {
  readonly #refusals = new Set<string>();
  readonly #failures = new Map<string, string>();

  noteRefusal(host: string): void {
    if (this.#refusals.size <= MOST_HOSTS_NAMED) this.#refusals.add(host.slice(0, LONGEST_NAME));
  }

  noteFailure(destination: Destination, cause: string): void {
    if (this.#failures.size < MOST_HOSTS_NAMED)
      this.#failures.set(
        describeDestination(destination).slice(0, LONGEST_NAME),
        cause.slice(0, LONGEST_NAME),
      );
  }

  get sentences(): string[] {
    const sentences = [...this.#failures].map(([host, cause]) => `${host} could not be reached: ${cause}.`);
    const hosts = [...this.#refusals].map((host, index) => (index < MOST_HOSTS_NAMED ? host : "and more"));
    if (hosts.length > 0)
      sentences.push(
        `Setup may reach only package registries, so Tercet refused ${hosts.join(", ")}. To allow a host, add it to workspace.setup_hosts in the config.`,
      );
    return sentences.map(escapeControlCharacters);
  }
}
