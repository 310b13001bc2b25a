import type { Task } from "@tercet/contracts";
import type { Model } from "../api/claude.ts";
import { BYTES_PER_TOKEN } from "../prompts/shorten.ts";

/**
 * The size that a conversation should stay under: half of the model's context window, or the blueprint's
 * `compact_at_tokens` if that is lower.
 */
export async function fetchSizeLimit(
  task: Pick<Task, "model" | "context">,
  { model, signal }: { model: Model; signal: AbortSignal },
) {
  const tokens = Math.min(
    (await model.fetchContextWindow(task.model.model, signal)) / 2,
    task.context.compact_at_tokens,
  );
  return { tokens, bytes: tokens * BYTES_PER_TOKEN };
}
