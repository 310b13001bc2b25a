const repeatsIn = (values) => values.filter((value, index) => values.indexOf(value) !== index);

/** Every promise that a finished schedule broke, in words. */
export function brokenPromises(world) {
  const events = world.read("events.*").flatMap((entry) => entry.events);
  const ofType = (type) => events.filter((event) => event.type === type);
  const pages = world.read("journal.>");
  const entries = pages.flatMap(({ subject, entries }) => entries.map((entry) => ({ subject, ...entry })));
  const journaled = (type) => entries.filter((entry) => entry.type === type);
  const claims = journaled("claim");
  const takeovers = claims.length - new Set(claims.map(({ task_id }) => task_id)).size;
  const calls = journaled("tool_call").map(({ subject, call_id, idempotency_key }) => [
    `${subject} ${call_id}`,
    idempotency_key,
  ]);
  const count = (list, key) => list.filter(({ idempotency_key }) => idempotency_key === key).length;
  const verdicts = ofType("verdict_recorded").map(({ verdict }) => verdict);

  const promises = {
    "the run ends, and succeeds": world.run?.ending?.status === "succeeded",
    "the queues are left empty": world.queued().length === 0,
    "no order is paid twice": world.orders.every((order) => world.timesPaid(order) <= 1),
    "every accepted write was made": ofType("step_accepted").every(
      ({ step_id }) => world.timesPaid(step_id) > 0,
    ),
    "no step is dropped":
      !world.run?.ending || world.orders.every((order) => order in world.run.ending.output),
    "every acceptance has a verdict":
      ofType("step_accepted").length === verdicts.filter(({ verdict }) => verdict === "accept").length,
    "the run starts and ends once": ofType("run_started").length === 1 && ofType("run_ended").length <= 1,
    "no task is issued or reported twice": ["task_issued", "task_reported"].every(
      (type) => repeatsIn(ofType(type).map((event) => event.task_id ?? event.task.task_id)).length === 0,
    ),
    "no task is finished twice":
      repeatsIn(journaled("report").map(({ report }) => report.task_id)).length === 0,
    "no call is finished twice":
      repeatsIn(journaled("tool_result").map(({ subject, call_id }) => `${subject} ${call_id}`)).length === 0,
    "every call is journaled before it is made": world.ledger.every(
      ({ idempotency_key: key }) => count(world.ledger, key) <= count(journaled("tool_call"), key),
    ),
    "a call keeps its idempotency key": calls.every(([call, key]) => new Map(calls).get(call) === key),
    "a takeover costs at most the turn in hand": world.modelCalls <= journaled("turn").length + takeovers,
  };
  return Object.keys(promises).filter((promise) => !promises[promise]);
}
