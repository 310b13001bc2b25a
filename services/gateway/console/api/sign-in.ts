// A page belongs to the sign-in that it was loaded under. When that changes, in any tab, the page is loaded afresh. So
// nothing that one person has typed or ticked can be seen by the next, or sent under the next one's name.

const TOKEN_KEY = "tercet-token";
/** Differs for each sign-in. A tab's own storage has it too, so that drafts of an earlier sign-in are recognised. */
const SIGN_IN_KEY = "tercet-sign-in";

const readSignIn = () => ({
  token: localStorage.getItem(TOKEN_KEY),
  id: localStorage.getItem(SIGN_IN_KEY) ?? "",
});

let signInOfPage = readSignIn();

/** `crypto.randomUUID` is not used, because it is missing on a page that is served over plain HTTP. */
export const randomHex = (bytes: number) =>
  Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) =>
    byte.toString(16).padStart(2, "0"),
  ).join("");

export function storeToken(token: string): void {
  if (token === readSignIn().token) return;
  localStorage.setItem(SIGN_IN_KEY, randomHex(8));
  localStorage.setItem(TOKEN_KEY, token);
}

export function signOut(): void {
  localStorage.removeItem(TOKEN_KEY);
  localStorage.removeItem(SIGN_IN_KEY);
  reloadIfSignInChanged();
}

/** Must be called before anything is drawn. */
export function bindPageToSignIn(): void {
  signInOfPage = readSignIn();
  if (sessionStorage.getItem(SIGN_IN_KEY) !== signInOfPage.id) sessionStorage.clear();
  sessionStorage.setItem(SIGN_IN_KEY, signInOfPage.id);
  // A tab that was frozen, or kept for the Back button, hears of no change in storage.
  for (const event of ["storage", "pageshow", "focus"]) addEventListener(event, reloadIfSignInChanged);
}

/** Returns whether the page is about to go. */
export function reloadIfSignInChanged(): boolean {
  const { token, id } = readSignIn();
  if (token === signInOfPage.token && id === signInOfPage.id) return false;
  // A second call must not begin the reload again.
  if (document.body.hidden) return true;
  sessionStorage.clear();
  document.body.hidden = true;
  location.reload();
  return true;
}

/** The token is sent in a header and never in a cookie, so that no other site can make the browser send it. */
export const tokenOfPage = () => signInOfPage.token;
