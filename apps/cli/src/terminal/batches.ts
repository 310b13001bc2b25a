import { withCommas } from "@tercet/base";
import type { RunView, StepStatus, StepView } from "@tercet/contracts";

/** A batch of more items than this shows how far it has got, in place of each item's calls and waits. */
const MOST_ITEMS_FOLLOWED = 3;

export interface Batches {
  /** The id of each item's `for_each` step, also for the items that a later plan replaced. */
  batchOfItem: Map<string, string>;
  itemsOfBatch: Map<string, StepView[]>;
}

export function batchesOf({ steps, replaced_steps }: RunView): Batches {
  const batchOfItem = new Map<string, string>();
  for (const { id, item_of } of [...replaced_steps, ...steps]) if (item_of) batchOfItem.set(id, item_of);
  // A batch that a later plan has dropped is known by the items that it had.
  const itemsOfBatch = new Map([...groupByBatch(replaced_steps), ...groupByBatch(steps)]);
  return { batchOfItem, itemsOfBatch };
}

function groupByBatch(steps: StepView[]): Map<string, StepView[]> {
  const groups = new Map<string, StepView[]>();
  for (const step of steps) {
    if (!step.item_of) continue;
    const items = groups.get(step.item_of) ?? [];
    items.push(step);
    groups.set(step.item_of, items);
  }
  return groups;
}

export const isLargeBatch = (batchId: string | undefined, { itemsOfBatch }: Batches) =>
  (itemsOfBatch.get(batchId ?? "")?.length ?? 0) > MOST_ITEMS_FOLLOWED;

export const isItemOfLargeBatch = (stepId: string | null | undefined, batches: Batches) =>
  isLargeBatch(batches.batchOfItem.get(stepId ?? ""), batches);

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
