import { ApiError, fetchFromApi, storedToken } from "./fetch.ts";

/**
 * Reads the token from an address that ends in `#token=…`, and removes the token from the address bar and the tab's history.
 * Any site can link here, so a token that the gateway refuses does not replace the stored token.
 */
export async function signInFromLink(): Promise<boolean> {
  const [, linkToken] = /^#token=([!-~]+)$/.exec(location.hash) ?? [];
  if (!linkToken) return false;
  history.replaceState(null, "", location.pathname + location.search);
  const isRefused = await fetchFromApi("/me", { headers: { authorization: `Bearer ${linkToken}` } }).then(
    () => false,
    (error: unknown) => error instanceof ApiError && error.status === 401,
  );
  if (!isRefused) storedToken.set(linkToken);
  return !isRefused;
}
