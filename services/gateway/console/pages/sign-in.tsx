import { useState } from "preact/hooks";
import { request, token } from "../api.ts";
import { useAction } from "../hooks.ts";
import { Notice, useTitle } from "../parts.tsx";

export function SignIn({ onToken }: { onToken(): void }) {
  useTitle("Sign in");
  const [typed, setTyped] = useState("");
  const signing = useAction();

  async function signIn() {
    if (!/^[!-~]+$/.test(typed.trim())) throw new Error("A token is one word, in ASCII.");
    token.set(typed.trim());
    await request("/me").catch((error: unknown) => {
      token.clear();
      throw error;
    });
    onToken();
  }

  return (
    <form
      class="card stack narrow"
      onSubmit={(event) => {
        event.preventDefault();
        void signing.run(signIn);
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
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
      </label>
      <Notice tone="bad">{signing.error}</Notice>
      <button type="submit" class="primary">
        Sign in
      </button>
    </form>
  );
}
