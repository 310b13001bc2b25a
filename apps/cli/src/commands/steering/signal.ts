import { parseJsonFlag } from "../../input/json-flag.ts";
import { type SendFlags, sendToRun } from "./send-to-run.ts";

export function main(
  givenId: string,
  name: string,
  { data: text, ...flags }: SendFlags & { data?: string },
): Promise<number> {
  const data = text === undefined ? undefined : parseJsonFlag(text, "data");
  return sendToRun(
    givenId,
    async (client) => {
      const runId = await client.signal(givenId, name, { data });
      const { kept_signals, waits } = await client.show(runId);
      if (!kept_signals.some((kept) => kept.name === name))
        return { runId, notice: `The signal ${name} ended a wait of ${runId}.` };
      // A misspelt name would otherwise pass unnoticed.
      const awaited = [...new Set(waits.flatMap(({ signal }) => signal ?? []))];
      const others = awaited.length > 0 ? ` Its steps wait for: ${awaited.join(", ")}` : "";
      return { runId, notice: `Run ${runId} keeps the signal ${name} until a step takes it.${others}` };
    },
    flags,
  );
}
