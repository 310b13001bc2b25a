import type { ErrorBody } from "../../src/http-errors.ts";

const TOKEN_KEY = "tercet-token";
const TIMEOUT_MS = 30_000;

/** The token is sent in a header and never in a cookie, so that no other site can make the browser send it. */
export const storedToken = {
  get: () => localStorage.getItem(TOKEN_KEY),
  set: (value: string) => localStorage.setItem(TOKEN_KEY, value),
  clear: () => localStorage.removeItem(TOKEN_KEY),
};

export class ApiError extends Error {
  /** The HTTP status, or 0 when the gateway did not reply. */
  readonly status: number;

  constructor(status: number, { error, problems = [] }: ErrorBody) {
    super([error, ...problems].join("\n"));
    this.status = status;
  }
}

export async function fetchFromApi(
  path: string,
  { headers, ...init }: RequestInit & { headers?: Record<string, string> } = {},
): Promise<Response> {
  const token = storedToken.get();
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

export async function postToApi<Reply>(path: string, body: object): Promise<Reply> {
  const headers = { "content-type": "application/json" };
  return (await fetchFromApi(path, { method: "POST", headers, body: JSON.stringify(body) })).json();
}
