import { escapeControlCharacters } from "@tercet/base";
import { ForbiddenError, ignoreUnreadable, readToolLogin, storeToolLogin } from "@tercet/bus";
import type { ToolLogin } from "@tercet/contracts";
import {
  authorizationFetchFor,
  describeAuthorizationFailure,
  hideTokens,
  revokeLogin,
} from "@tercet/executor/oauth";
import { EXIT } from "../../process/exit-codes.ts";
import { probeNothingHasRun } from "../../session/session.ts";
import { type ConfiguredServer, loadHttpServer, withLoginBus } from "../../sign-in/login-session.ts";
import { print, printWarning } from "../../terminal/output.ts";

export async function main(givenName: string): Promise<number> {
  const server = loadHttpServer(givenName);
  const { name, config } = server;
  const owner = { name, url: config.url };
  const wasSignedIn =
    !probeNothingHasRun(process.env) &&
    (await withLoginBus(async (bus, signal) => {
      const found = await readToolLogin(bus, owner).then(
        (stored) => stored?.login,
        (error: unknown) => (error instanceof ForbiddenError ? "forbidden" : ignoreUnreadable(error)),
      );
      await storeToolLogin(bus, owner, { login: { state: "signed_out" } });
      if (found !== "forbidden" && found?.state !== "signed_in") return false;
      const obstacle =
        found === "forbidden" ? "this key may not read them" : await revoke(found, server, signal);
      if (obstacle)
        printWarning(
          `Tercet no longer has the tokens, but they were not revoked, because ${obstacle}. To end them now, remove Tercet's access in your account with that service.`,
        );
      return true;
    }));
  print(escapeControlCharacters(wasSignedIn ? `Signed out of ${name}.` : `Nobody was signed in to ${name}.`));
  return EXIT.ok;
}

/** Resolves to the reason if the tokens could not be revoked. */
async function revoke(
  login: Extract<ToolLogin, { state: "signed_in" }>,
  { name, config, redactor }: ConfiguredServer,
  signal: AbortSignal,
): Promise<string | undefined> {
  hideTokens(redactor, name, login);
  return revokeLogin(login, authorizationFetchFor(config, signal)).then(
    (isRevoked) => (isRevoked ? undefined : "the authorization server offers no way to"),
    (error: unknown) => describeAuthorizationFailure(error, redactor),
  );
}
