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
    {
      name: `the signal ${name}`,
      send: (client) => client.signal(givenId, name, { data }),
      describe({ run_id, kept_signals, waits }) {
        if (!kept_signals.some((kept) => kept.name === name))
          return { notice: `The signal ${name} ended a wait of ${run_id}.` };
        // A misspelt name would otherwise pass unnoticed.
        const awaited = [...new Set(waits.flatMap(({ signal }) => signal ?? []))];
        const others = awaited.length > 0 ? ` Its steps wait for: ${awaited.join(", ")}` : "";
        return { notice: `Run ${run_id} keeps the signal ${name} until a step takes it.${others}` };
      },
    },
    flags,
  );
}
