import { canonicalJson, type Json, pointerTokensOf, quote } from "@tercet/base";
import { type Judge, MAX_STEPS, MAX_STEPS_AND_ITEMS, type RunEvent } from "@tercet/contracts";
import {
  findListProblem,
  isAcceptedOrSkipped,
  isLargeBatch,
  isRefusal,
  itemsOf,
  parseIfJsonText,
  type Run,
  type StepState,
  stepOf,
} from "@tercet/run";
import { outputOf, readPointer } from "../tasks/pointer-values.ts";
import { refuseToStart } from "./unstartable-steps.ts";

/**
 * When this many items have escalated, and fewer were accepted, the step itself is probably wrong, and the batch does
 * not go on. An item whose call a person refused says nothing about the step, and does not count.
 */
const ESCALATIONS_THAT_STOP_A_BATCH = 3;

/** Makes a step of each item, once the list is there. */
export function expandBatch(run: Run, state: StepState, pointer: string): RunEvent {
  const step_id = state.step.id;
  const refuse = (problem: string) => refuseToStart(run, state, `for_each ${pointer} ${problem}`);
  const [root, source] = pointerTokensOf(pointer);
  if (root === "steps" && stepOf(run, source).progress.status === "skipped") {
    return { type: "step_skipped", step_id, reason: `Its list was to come from ${source}.` };
  }
  const list = parseIfJsonText(readPointer(run, state, pointer));
  if (!Array.isArray(list))
    return refuse(list === undefined ? "finds nothing" : `finds ${quote(list)}, which is not a list`);

  const problem = findListProblem(state.step, { length: list.length, isStepped: run.goal.stepped });
  if (problem) return refuse(problem);
  const items = nameItems(run, step_id, list);
  const others = run.steps.filter((other) => other !== state && !other.item_ids).map(({ step }) => step.id);
  const count = new Set([...others, ...items.map(({ id }) => id)]).size;
  if (count > MAX_STEPS_AND_ITEMS)
    return refuse(
      `would bring the plan to ${count} steps and items, over the limit of ${MAX_STEPS_AND_ITEMS}`,
    );
  return { type: "step_expanded", step_id, items };
}

/** An item that an earlier plan finished, for a step of the same id, keeps its step and is not done again. */
function nameItems(run: Run, stepId: string, list: Json[]) {
  const finished = new Map<string, string[]>();
  for (const { step, batch } of run.steps) {
    if (batch?.step_id !== stepId) continue;
    const key = canonicalJson(batch.item);
    if (finished.get(key)?.push(step.id) === undefined) finished.set(key, [step.id]);
  }
  const taken = new Set(run.steps.map(({ step }) => step.id));
  const newId = (number: number, stem = stepId.slice(0, 100), tries = 1): string => {
    const id = `${stem}-${number}${tries > 1 ? `_${tries}` : ""}`;
    return taken.has(id) ? newId(number, stem, tries + 1) : id;
  };
  return list.map((item, index) => ({
    id: finished.get(canonicalJson(item))?.shift() ?? newId(index + 1),
    item,
  }));
}

/**
 * Accepts a batch once all its items are accepted or skipped. The batch counts as accepted by a person if any item
 * was, or else by a model if any item was.
 */
export function finishBatch(run: Run): RunEvent[] {
  const done = run.steps.find(
    (state) => state.progress.status === "expanded" && itemsOf(run, state).every(isAcceptedOrSkipped),
  );
  if (!done) return [];
  const items = itemsOf(run, done);
  const output = items.map(outputOf).filter((value) => value !== undefined);
  if (items.length > 0 && output.length === 0)
    return [{ type: "step_skipped", step_id: done.step.id, reason: "All its items were skipped." }];
  const acceptedAny = (judge: Judge) =>
    items.some(({ progress }) => progress.status === "accepted" && progress.accepted_by === judge);
  const accepted_by = (["person", "model"] as const).find(acceptedAny) ?? "checks";
  return [{ type: "step_accepted", step_id: done.step.id, output, accepted_by }];
}

/** The ids of the batches whose escalated items wait for the others to finish, so that a bad item costs those nothing. */
export function findBatchesThatDelayEscalation(run: Run): string[] {
  const ids = new Set<string>();
  for (const { batch, progress } of run.steps)
    if (batch && progress.status === "escalated") ids.add(batch.step_id);
  return [...ids].filter((id) => shouldDelayEscalation(run, stepOf(run, id)));
}

function shouldDelayEscalation(run: Run, parent: StepState): boolean {
  const items = itemsOf(run, parent);
  const withStatus = (status: string) => items.filter(({ progress }) => progress.status === status);
  const escalated = withStatus("escalated");
  const refusedAttempts = new Set(run.answers.filter(isRefusal).map(({ attempt_id }) => attempt_id));
  const failures = escalated.filter(
    ({ attempts }) => !attempts.some(({ id }) => refusedAttempts.has(id)),
  ).length;
  const successes = withStatus("accepted").length + (parent.set_aside?.accepted ?? 0);
  if (failures >= ESCALATIONS_THAT_STOP_A_BATCH && failures > successes) return false;
  return escalated.length + items.filter(isAcceptedOrSkipped).length < items.length;
}

/**
 * The ids of the large batches that may start no further item for now. Otherwise a batch whose items all wait for a person
 * would raise thousands of requests.
 */
export function findFullBatches(run: Run): string[] {
  const isUnderWay = (item: StepState) =>
    item.attempts.length > 0 && !isAcceptedOrSkipped(item) && item.progress.status !== "escalated";
  return run.steps
    .filter((state) => isLargeBatch(state) && itemsOf(run, state).filter(isUnderWay).length >= MAX_STEPS)
    .map(({ step }) => step.id);
}
