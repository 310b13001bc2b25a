import { render } from "preact";
import { App } from "./app.tsx";
import { signInFromLink } from "./link-token.ts";

// A link that is pasted into an open console changes only the fragment, which loads no page.
addEventListener("hashchange", async () => (await signInFromLink()) && location.reload());
void signInFromLink().then(() => render(<App />, document.body));
