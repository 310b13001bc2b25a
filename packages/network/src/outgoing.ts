import { type Environment, messageOf } from "@tercet/base";

/** The `fetch` for every request that may leave this machine. */
export const proxiedFetch: typeof fetch = (input, init) => fetch(input, init);

/** The proxy and certificate settings that a program which Tercet starts should have too. */
export function networkVariablesOf(env: Environment): Record<string, string> {
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) =>
      value && /^(https?|no)_proxy$/i.test(name) ? [[name, value]] : [],
    ),
  );
}

/** Says in whole sentences why a request to this address got no answer. */
export function describeConnectionFailure(error: unknown, address: string | URL): string {
  return `${new URL(address).host} did not answer: ${messageOf(error)}.`;
}
