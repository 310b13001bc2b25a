import { withCommas } from "@tercet/base";
import type { RunView, StepStatus, StepView } from "@tercet/contracts";

/** A batch of more items than this shows how far it has got, in place of each item's calls and waits. */
const MOST_ITEMS_FOLLOWED = 3;

export interface Batches {
  /** The id of each item's `for_each` step, also for the items that a later plan replaced. */
  batchOfItem: Map<string, string>;
  /** The items of the current plan's batches. */
  itemsOfBatch: Map<string, StepView[]>;
}

export function batchesOf({ steps, replaced_steps }: RunView): Batches {
  const batches: Batches = { batchOfItem: new Map(), itemsOfBatch: new Map() };
  for (const { id, item_of } of replaced_steps) if (item_of) batches.batchOfItem.set(id, item_of);
  for (const step of steps) {
    if (!step.item_of) continue;
    const items = batches.itemsOfBatch.get(step.item_of) ?? [];
    items.push(step);
    batches.itemsOfBatch.set(step.item_of, items);
    batches.batchOfItem.set(step.id, step.item_of);
  }
  return batches;
}

export const isLargeBatch = (batchId: string, { itemsOfBatch }: Batches) =>
  (itemsOfBatch.get(batchId)?.length ?? 0) > MOST_ITEMS_FOLLOWED;

/** Nobody is waiting for the calls of a batch that is no longer in the plan, so it counts as large. */
export function isItemOfLargeBatch(stepId: string | null | undefined, batches: Batches): boolean {
  const batchId = batches.batchOfItem.get(stepId ?? "");
  return batchId !== undefined && (isLargeBatch(batchId, batches) || !batches.itemsOfBatch.has(batchId));
}

const COUNTED: [words: string, statuses: StepStatus[]][] = [
  ["under way", ["executing", "judging"]],
  ["waiting for a person", ["waiting"]],
  ["failed", ["failed", "escalated"]],
];

/** Such as "12 of 40 items done, 8 under way". */
export function describeBatchProgress(items: StepView[]): string {
  const count = (statuses: StepStatus[]) => items.filter(({ status }) => statuses.includes(status)).length;
  return [
    `${withCommas(count(["accepted", "skipped"]))} of ${withCommas(items.length)} items done`,
    ...COUNTED.flatMap(([words, statuses]) =>
      count(statuses) > 0 ? [`${withCommas(count(statuses))} ${words}`] : [],
    ),
  ].join(", ");
}
