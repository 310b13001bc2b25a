import { parseExactly } from "@tercet/base/browser";
import type { ErrorBody } from "../../src/http-errors.ts";
import { reloadIfSignInChanged, tokenOfPage } from "./sign-in.ts";

const TIMEOUT_MS = 30_000;

export class ApiError extends Error {
  /** The HTTP status, or 0 when the gateway did not reply. */
  readonly status: number;

  constructor(status: number, { error, problems = [] }: ErrorBody) {
    super([error, ...problems].join("\n"));
    this.status = status;
  }

  /** The gateway or the bus is down, so the same request may well work later. */
  get isOutage(): boolean {
    return this.status === 0 || this.status >= 500;
  }
}

export async function fetchFromApi(
  path: string,
  { headers, ...init }: RequestInit & { headers?: Record<string, string> } = {},
): Promise<Response> {
  // An action that is under way, such as a bulk approval, must not go on after its sender has signed out.
  if (reloadIfSignInChanged()) throw new ApiError(0, { error: "You have signed out." });
  const token = tokenOfPage();
  const response = await fetch(`/api${path}`, {
    signal: AbortSignal.timeout(TIMEOUT_MS),
    ...init,
    headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
  }).catch(() => {
    throw new ApiError(0, { error: "The gateway cannot be reached." });
  });
  if (response.ok) return response;
  const errorBody: ErrorBody = await response
    .json()
    .catch(() => ({ error: `The gateway answered ${response.status}.` }));
  throw new ApiError(response.status, errorBody);
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

export async function getFromApi<Reply>(path: string): Promise<Reply> {
  return parseExactly(await (await fetchFromApi(path)).text());
}

/** Throws if the gateway does not know the token. */
export const checkToken = (token: string) =>
  fetchFromApi("/me", { headers: { authorization: `Bearer ${token}` } });

export async function postToApi<Reply>(path: string, body: object): Promise<Reply> {
  const headers = { "content-type": "application/json" };
  return (await fetchFromApi(path, { method: "POST", headers, body: JSON.stringify(body) })).json();
}
