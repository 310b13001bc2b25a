import { isListOrObject, type Json, parseExactly } from "@tercet/base";
import { storeIfLarge, type Transport } from "@tercet/bus";
import { type EarlierWrite, MAX_INLINE_OUTPUT_BYTES, type Task } from "@tercet/contracts";

/** With fewer earlier writes than this, a task lists them all itself. */
const MANY_WRITES = 200;

/** What has been stored, by the value in the run's state that it was made from. */
const references = new WeakMap<object, Json>();

/** Each item of a batch may be given the same large values, so those are stored once and travel by reference. */
export async function withSharedValuesStored(bus: Transport, task: Task): Promise<Task> {
  if (!("values" in task)) return task;
  const options = { owner: task.run_id, maxBytes: MAX_INLINE_OUTPUT_BYTES };
  async function store(value: Json): Promise<Json> {
    if (!isListOrObject(value)) return storeIfLarge(bus.blobs, value, options);
    const stored = references.get(value) ?? (await storeIfLarge(bus.blobs, value, options));
    if (stored !== value) references.set(value, stored);
    return stored;
  }

  const values = Object.fromEntries(
    await Promise.all(
      Object.entries(task.values).map(async ([pointer, value]) => [pointer, await store(value)] as const),
    ),
  );
  const dependencies = await Promise.all(
    task.dependencies.map(async (one) =>
      one.output === undefined ? one : { ...one, output: await store(one.output) },
    ),
  );
  if (task.kind !== "execute" || task.earlier_writes.length < MANY_WRITES)
    return { ...task, values, dependencies };

  const settled: Json = parseExactly(JSON.stringify(task.earlier_writes.filter(isSettled)));
  const earlier_writes = task.earlier_writes.filter((write) => !isSettled(write));
  return { ...task, values, dependencies, earlier_writes, settled_writes: await store(settled) };
}

const isSettled = ({ belongs_to, outcome }: EarlierWrite) =>
  outcome === "succeeded" && (belongs_to === "another_item" || belongs_to === "other_work");
