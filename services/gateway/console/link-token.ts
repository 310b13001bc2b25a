import { ApiError, request, token } from "./api.ts";

/**
 * Takes the token from an address that ends in `#token=…`, and removes it from the address bar and the tab's history.
 * Any site can link here, so a token that the gateway refuses does not replace the one that is kept.
 */
export async function signInFromLink(): Promise<boolean> {
  const [, given] = /^#token=([!-~]+)$/.exec(location.hash) ?? [];
  if (!given) return false;
  history.replaceState(null, "", location.pathname + location.search);
  const isRefused = await request("/me", { headers: { authorization: `Bearer ${given}` } }).then(
    () => false,
    (error: unknown) => error instanceof ApiError && error.status === 401,
  );
  if (!isRefused) token.set(given);
  return !isRefused;
}
