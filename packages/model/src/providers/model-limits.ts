import type { ModelInfo } from "@anthropic-ai/sdk/resources/models";
import type { Provider } from "@tercet/config";

export interface ModelLimits {
  windowTokens: number;
  maxOutputTokens: number;
}

/** A conversation's first `max_tokens`. The API's documentation asks for this much at the higher efforts. */
export const FIRST_OUTPUT_TOKENS = 64_000;

const ASSUMED_WINDOW_TOKENS = 200_000;
const CURRENT_CLAUDE = /claude-(fable|opus|sonnet|haiku)-5\b/;
const CURRENT_CLAUDE_OUTPUT_TOKENS = 128_000;

/** Each limit is the config's, or else the Models API's, or else is assumed. */
export function modelLimitsOf(
  model: string,
  { context_window, max_output_tokens }: Provider["models"][string],
  info: ModelInfo | undefined,
): ModelLimits {
  const statedWindow = context_window || info?.max_input_tokens;
  // A conversation is kept within half of the window, and some servers refuse a request whose output might not fit.
  const assumedOutput = Math.min(
    CURRENT_CLAUDE.test(model) ? CURRENT_CLAUDE_OUTPUT_TOKENS : FIRST_OUTPUT_TOKENS,
    statedWindow ? Math.ceil(statedWindow / 2) : Infinity,
  );
  return {
    windowTokens: statedWindow || ASSUMED_WINDOW_TOKENS,
    maxOutputTokens: max_output_tokens || info?.max_tokens || assumedOutput,
  };
}
