import type { Task } from "@tercet/contracts";
import type { Model } from "../api/claude.ts";
import { BYTES_PER_TOKEN } from "../prompts/shorten.ts";

/** The most that the planner or the critic is given in one request, however large its model's window is. */
const MAX_REQUEST_TOKENS = 200_000;

/** The size that a conversation should stay under: half of the model's context window, or `maxTokens` if that is lower. */
export async function fetchSizeLimit(
  task: Pick<Task, "model">,
  { model, signal }: { model: Model; signal: AbortSignal },
  maxTokens = MAX_REQUEST_TOKENS,
) {
  const tokens = Math.min((await model.fetchContextWindow(task.model, signal)) / 2, maxTokens);
  return { tokens, bytes: tokens * BYTES_PER_TOKEN };
}
