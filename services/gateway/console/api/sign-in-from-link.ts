import { ApiError, checkToken } from "./fetch.ts";
import { storeToken } from "./sign-in.ts";

/**
 * Reads the token from an address that ends in `#token=…`, and removes the token from the address bar and the tab's history.
 * Any site can link here, so a token that the gateway refuses does not replace the stored token.
 */
export async function signInFromLink(): Promise<boolean> {
  const [, linkToken] = /^#token=([!-~]+)$/.exec(location.hash) ?? [];
  if (!linkToken) return false;
  history.replaceState(history.state, "", location.pathname + location.search);
  const isRefused = await checkToken(linkToken).then(
    () => false,
    (error: unknown) => error instanceof ApiError && error.status === 401,
  );
  if (!isRefused) storeToken(linkToken);
  return !isRefused;
}
