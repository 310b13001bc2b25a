import type { Task } from "@tercet/contracts";
import type { Model } from "./claude.ts";
import { BYTES_PER_TOKEN } from "./fitting.ts";

/** How many tokens a conversation should stay under: half the model's window, or the blueprint's ceiling. */
export async function roomFor(
  task: Pick<Task, "model" | "context">,
  { model, signal }: { model: Model; signal: AbortSignal },
) {
  const tokens = Math.min(
    (await model.windowOf(task.model.model, signal)) / 2,
    task.context.compact_at_tokens,
  );
  return { tokens, bytes: tokens * BYTES_PER_TOKEN };
}
