import { escapeControlCharacters } from "@tercet/base/browser";
import type { Step } from "@tercet/contracts";
import { describeWait } from "@tercet/run/wording";

/** The facts about a step's `wait`, `writes` and `then_plan`, which a run's plan and a proposed plan both show. */
export function stepTermsOf({
  wait,
  writes,
  then_plan,
}: Pick<Step, "then_plan"> & { wait?: Step["wait"] | null; writes?: string[] | null }): [
  name: string,
  value: string | undefined,
][] {
  return [
    ["Waits", wait ? escapeControlCharacters(describeWait(wait)) : undefined],
    ["Writes", writes ? writes.join(", ") || "None: it only reads" : undefined],
    ["Afterwards", then_plan ? "The rest is planned from its output" : undefined],
  ];
}
