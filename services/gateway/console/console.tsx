import { render } from "preact";
import { bindPageToSignIn } from "./api/sign-in.ts";
import { signInFromLink } from "./api/sign-in-from-link.ts";
import { App } from "./app.tsx";

// Pasting a sign-in link into an open console changes only the URL's fragment, so the browser does not reload the page.
addEventListener("hashchange", async () => (await signInFromLink()) && location.reload());
void signInFromLink().then(() => {
  bindPageToSignIn();
  render(<App />, document.body);
});
