import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Failure } from "../src/failures.ts";
import type { Caller } from "../src/guards.ts";

const TOKEN_KEY = "tercet-token";
const TIMEOUT_MS = 30_000;

/** In a header and never a cookie, so that no other site can have it sent. */
export const token = {
  get: () => localStorage.getItem(TOKEN_KEY),
  set: (value: string) => localStorage.setItem(TOKEN_KEY, value),
  clear: () => localStorage.removeItem(TOKEN_KEY),
};

export class ApiError extends Error {
  /** 0 when there was no reply. */
  readonly status: number;

  constructor(status: number, { error, problems = [] }: Failure) {
    super([error, ...problems].join("\n"));
    this.status = status;
  }
}

export async function request(
  path: string,
  { headers, ...init }: RequestInit & { headers?: Record<string, string> } = {},
): Promise<Response> {
  const bearer = token.get();
  const response = await fetch(`/api${path}`, {
    signal: AbortSignal.timeout(TIMEOUT_MS),
    ...init,
    headers: { ...(bearer && { authorization: `Bearer ${bearer}` }), ...headers },
  }).catch(() => {
    throw new ApiError(0, { error: "The gateway cannot be reached." });
  });
  if (response.ok) return response;
  const failure: Failure = await response
    .json()
    .catch(() => ({ error: `The gateway answered ${response.status}.` }));
  throw new ApiError(response.status, failure);
}

export async function post<Reply>(path: string, body: object): Promise<Reply> {
  const headers = { "content-type": "application/json" };
  return (await request(path, { method: "POST", headers, body: JSON.stringify(body) })).json();
}

export const CallerContext = createContext<Caller | undefined>(undefined);

/** Only so that no button is offered in vain. The gateway decides. */
export function useRights() {
  const role = useContext(CallerContext)?.role;
  return { maySubmit: role === "submit" || role === "answer", mayAnswer: role === "answer" };
}
