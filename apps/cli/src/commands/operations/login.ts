import { escapeControlCharacters, formatDuration, InputError, runWithTimeLimit } from "@tercet/base";
import { BusError, storeToolLogin } from "@tercet/bus";
import { accessKindOf, describeAuthorizationFailure, signIn } from "@tercet/executor/oauth";
import { EXIT } from "../../process/exit-codes.ts";
import { listenForBrowser } from "../../sign-in/browser-return.ts";
import { loadHttpServer, withLoginBus } from "../../sign-in/login-session.ts";
import { print, printNotice, printWarning } from "../../terminal/output.ts";
import { openInBrowser } from "../starting/open-browser.ts";

const WAIT_FOR_PERSON_MS = 10 * 60_000;

const NEEDS_NO_LOGIN = {
  service: "has the grant client_credentials, so the executors sign in by themselves",
  header:
    "has an Authorization header in the config, which is sent instead of a login. Remove that header first",
};

export async function main(givenName: string, { browser }: { browser: boolean }): Promise<number> {
  const server = loadHttpServer(givenName);
  const { name, config, redactor } = server;
  const kind = accessKindOf(config);
  if (kind !== "login") throw new InputError(`The tool server ${name} ${NEEDS_NO_LOGIN[kind]}.`);

  return withLoginBus(async (bus, interrupted) => {
    const browserReturn = await listenForBrowser(config.oauth?.callback_port);
    try {
      const login = await runWithTimeLimit(WAIT_FOR_PERSON_MS, interrupted, (signal) =>
        signIn({
          ...server,
          redirectUrl: browserReturn.url,
          clock: bus.clock,
          signal,
          sendPersonTo(page, state) {
            printNotice(describeWhatToDo(name, page));
            if (browser) openInBrowser(page.href);
            return browserReturn.waitFor(state, signal);
          },
        }),
      );
      if (login === "cut_off")
        throw new Error(`nobody signed in within ${formatDuration(WAIT_FOR_PERSON_MS)}`);
      await storeToolLogin(bus, { name, url: config.url }, { login });
      print(escapeControlCharacters(`Signed in to ${name}.`));
      if (!login.refresh_token && login.refresh_at_ms)
        printWarning(
          `The authorization server gave no refresh token, so this login ends in about ${formatDuration(login.refresh_at_ms - bus.clock.now())}. It may give one if the server's oauth.scopes include offline_access.`,
        );
      return EXIT.ok;
    } catch (error) {
      if (interrupted.aborted) return EXIT.interrupted;
      if (error instanceof InputError || error instanceof BusError) throw error;
      printNotice(
        escapeControlCharacters(
          `Could not sign in to ${name}: ${describeAuthorizationFailure(error, redactor)}.`,
        ),
      );
      return EXIT.failed;
    } finally {
      browserReturn.close();
    }
  });
}

function describeWhatToDo(name: string, page: URL): string {
  return escapeControlCharacters(`To sign in to ${name}, open this page:

  ${page.href}

If your browser is on another machine, it ends on a page that does not load. Paste that page's address here.`);
}
