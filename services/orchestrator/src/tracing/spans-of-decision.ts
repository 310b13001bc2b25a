import type { FinishedSpan } from "@tercet/runtime";
import { chainSpans } from "./chain-spans.ts";
import type { Decision } from "./decision.ts";
import { planSpans } from "./plan-spans.ts";
import { requestSpans } from "./request-spans.ts";
import { runSpans } from "./run-spans.ts";
import { stepSpans } from "./step-spans.ts";
import { waitSpans } from "./wait-spans.ts";

/**
 * The spans to export for one decision. A span can be exported only once, when it has ended. So what may stay open for
 * long, such as the run or a request, also gets a span of no length as it begins.
 */
export function spansOfDecision(decision: Decision): FinishedSpan[] {
  return [runSpans, chainSpans, planSpans, stepSpans, requestSpans, waitSpans]
    .flatMap((spansOf) => spansOf(decision))
    .filter(({ sampled }) => sampled);
}
