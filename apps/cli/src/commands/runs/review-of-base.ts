import { InputError, isJsonObject, quote } from "@tercet/base";
import { type Goal, MAX_GOAL_BYTES } from "@tercet/contracts";
import { readChangeSinceBase } from "@tercet/workspace";
import { printWarning } from "../../terminal/output.ts";
import { safeLine } from "../../terminal/style.ts";

/** Room for the ids of the run and of its snapshot, which are added to the goal later. */
const ROOM_FOR_IDS_BYTES = 1024;

/** Makes a goal into a review of the workspace's change since `base`, which it gets as `input.diff`. */
export async function withChangeSinceBase(
  goal: Goal,
  { workspace, base }: { workspace: string; base: string },
): Promise<Goal> {
  const { input = {}, blueprint = "code-review" } = goal;
  if (!isJsonObject(input) || Object.hasOwn(input, "diff"))
    throw new InputError('--base sets input.diff, so any other input must be an object with no "diff".');

  const { patch, withheld } = await readChangeSinceBase(workspace, base, { maxBytes: MAX_GOAL_BYTES });
  for (const path of withheld)
    printWarning(`${safeLine(path)} has changed, and is not reviewed, because such a file may hold secrets.`);
  if (patch === "")
    throw new InputError(
      `There is nothing to review: ${workspace} has no ${withheld.length > 0 ? "other " : ""}change since it left ${quote(base)}.`,
    );

  const review = { ...goal, blueprint, input: { ...input, diff: patch } };
  if (Buffer.byteLength(JSON.stringify(review)) + ROOM_FOR_IDS_BYTES <= MAX_GOAL_BYTES) return review;
  throw new InputError(
    `The change since ${quote(base)} is too large to review, because a goal may have ${MAX_GOAL_BYTES / 1024} KiB with its diff. ` +
      "Give a later --base, or review one folder at a time with --workspace.",
  );
}
