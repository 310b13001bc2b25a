import { useState } from "preact/hooks";
import { checkToken } from "../api/fetch.ts";
import { storeToken } from "../api/sign-in.ts";
import { useAction } from "../api/use-action.ts";
import { ActionError } from "../components/notices.tsx";
import { useTitle } from "../components/use-title.ts";

export function SignInPage() {
  useTitle("Sign in");
  const [typedToken, setTypedToken] = useState("");
  const signInAction = useAction();

  async function signIn() {
    if (!/^[!-~]+$/.test(typedToken.trim())) throw new Error("A token is one word, in ASCII.");
    await checkToken(typedToken.trim());
    storeToken(typedToken.trim());
    location.reload();
  }

  return (
    <form
      class="card stack narrow"
      onSubmit={(event) => {
        event.preventDefault();
        void signInAction.run(signIn);
      }}
    >
      <h1>Sign in</h1>
      <p class="quiet">
        On a local stack, open the link that <code>tercet up</code> printed, or paste the token from{" "}
        <code>.tercet/stack-secrets/gateway.token</code>.
      </p>
      <p class="quiet">
        Your token's name goes into the log with each answer. This browser keeps the token until you sign out.
      </p>
      <label>
        Token
        <input
          type="password"
          autocomplete="current-password"
          required
          value={typedToken}
          onInput={(event) => setTypedToken(event.currentTarget.value)}
        />
      </label>
      <ActionError of={signInAction} />
      <button type="submit" class="primary">
        Sign in
      </button>
    </form>
  );
}
