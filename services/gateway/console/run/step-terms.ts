import type { Step } from "@tercet/contracts";

/** The facts about a step's `writes` and `then_plan`, which a run's plan and a proposed plan both show. */
export function stepTermsOf({
  writes,
  then_plan,
}: Pick<Step, "then_plan"> & { writes?: string[] | null }): [name: string, value: string | undefined][] {
  return [
    ["Writes", writes ? writes.join(", ") || "None: it only reads" : undefined],
    ["Afterwards", then_plan ? "The rest is planned from its output" : undefined],
  ];
}
