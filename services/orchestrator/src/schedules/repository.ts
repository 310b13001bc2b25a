import { type Checked, messageOf, runWithTimeLimit, sleep } from "@tercet/base";
import { BusError } from "@tercet/bus";
import { Redactor, type Schedule } from "@tercet/config";
import { GitError, type UploadedCommit, uploadCommit, withRepository } from "@tercet/workspace";
import type { OrchestratorDeps } from "../messages/goals.ts";

const TIME_LIMIT_MS = 600_000;
const RETRY_DELAYS_MS = [1_000, 4_000];

/** Throws only when the fault is not the repository's, so that the command is delivered again. */
export async function fetchWorkspace(
  source: NonNullable<Schedule["source"]>,
  runId: string,
  { bus, signal }: OrchestratorDeps,
): Promise<Checked<UploadedCommit>> {
  const fetch = (until: AbortSignal) =>
    withRepository(bus.blobs, runId, (repository) => uploadCommit(repository, source, until));

  for (let tries = 0; ; tries++) {
    try {
      const value = await runWithTimeLimit(TIME_LIMIT_MS, signal, fetch);
      return value === "cut_off"
        ? { ok: false, problems: ["it took over 10 minutes."] }
        : { ok: true, value };
    } catch (error) {
      if (error instanceof BusError || signal.aborted) throw error;
      const delayMs = error instanceof GitError ? RETRY_DELAYS_MS[tries] : undefined;
      if (delayMs === undefined)
        return { ok: false, problems: [withoutSecrets(messageOf(error), source.secrets)] };
      await sleep(delayMs, signal);
    }
  }
}

/** Git quotes the address, and any part of that may be a token. So there even a weak secret is hidden wherever it stands. */
function withoutSecrets(text: string, secrets: Map<string, string>): string {
  const hideIn = (address: string) =>
    [...secrets].reduce((rest, [value, name]) => rest.replaceAll(value, `[secret ${name}]`), address);
  const withoutLogins = text.replace(/(?<=:\/\/)[^\s/]*@/g, "");
  return new Redactor(secrets)
    .text(withoutLogins)
    .replace(/\S+/g, (word) => (/[/@]/.test(word) ? hideIn(word) : word));
}
