import { EXIT } from "../exit-codes.ts";
import { followToEnd } from "../follow.ts";
import { sessionForRun } from "../session.ts";
import { printJson, tell } from "../terminal/output.ts";

interface AnswerOptions {
  request?: string;
  text?: string;
  json?: boolean;
}

export function main(runId: string, choice: string, { request, text, json }: AnswerOptions): Promise<number> {
  return sessionForRun(runId, async (session) => {
    const { client } = session;
    const since = (await client.events(runId)).at(-1)?.at;
    await session.ensureServices(runId);
    await client.answer(runId, choice, { request, text });

    // With no lasting stack, the run moves only while this command does.
    if (session.temporary) await followToEnd(runId, session, { json, since });
    else if (json) printJson(await client.show(runId));
    else tell(`Answered. Follow the run with: tercet watch ${runId}`);
    return EXIT.ok;
  });
}
