import { canonicalJson } from "@tercet/base";
import { callsIn, runDeadlineOf } from "@tercet/run";
import { WRONG_NOTE, wasAskedWithoutLooking } from "../support/payments.ts";
import { WAIT_ID } from "./customer.ts";
import { NEW_WEBHOOK } from "./machines.ts";
import { traceFlawsIn } from "./trace-promises.ts";
import { TOKENS_PER_CALL } from "./world.ts";

/** Longer than any freeze, and much shorter than the largest skew. */
const LONGEST_DELAY_MS = 600_000;

const repeatsIn = (values) => values.filter((value, index) => values.indexOf(value) !== index);

/** Every promise that a finished schedule broke, in words. */
export function brokenPromises(world) {
  const events = world
    .read("events.*")
    .flatMap(({ subject, events }) => events.map((event) => ({ subject, ...event })));
  const runs = [...world.person.runs.values()];
  const { latest, isDone } = world.person;
  const hasSucceeded = latest.every((run) => run?.ending?.status === "succeeded");
  const payments = world.ledger.flatMap(({ paid, call }) => (paid ? [call] : []));
  const sent = world.ledger.flatMap(({ tool, call }) => (tool === "status" ? [] : [call]));
  const accepted = runs.flatMap(({ steps }) =>
    steps.filter(({ step, progress, item_ids }) => progress.status === "accepted" && !item_ids && !step.wait),
  );
  const recordedKeys = runs
    .flatMap(({ steps, replaced_steps }) => [...steps, ...replaced_steps])
    .flatMap(({ attempts }) =>
      attempts.flatMap(({ writes }) => writes.map(({ idempotency_key }) => idempotency_key)),
    );
  const ofType = (type) => events.filter((event) => event.type === type);
  const pages = world.read("journal.>");
  const entries = pages.flatMap(({ subject, entries }) => entries.map((entry) => ({ subject, ...entry })));
  const journaled = (type) => entries.filter((entry) => entry.type === type);
  const { claims } = world;
  const takeovers = claims.length - new Set(claims.map(({ task_id }) => task_id)).size;
  const tries = [...new Set(pages.map(({ subject }) => subject))].flatMap((journal) =>
    callsIn(entries.filter(({ subject }) => subject === journal)).map(({ sent }) => sent),
  );
  const count = (list, key) => list.filter(({ idempotency_key }) => idempotency_key === key).length;
  const verdicts = ofType("verdict_recorded").map(({ verdict }) => verdict);

  const checked = ofType("write_check_recorded").flatMap(({ check }) =>
    check.verdict === "accept" ? check.calls.map((call) => canonicalJson(call.arguments)) : [],
  );

  const inRun = (event, id) => `${event.subject} ${id}`;
  const asked = new Map(
    ofType("request_raised").map((event) => [inRun(event, event.request.id), event.request]),
  );
  const allowed = ofType("request_answered")
    .filter(({ choice }) => choice === "approve" || choice === "repeat")
    .map((answer) =>
      canonicalJson(answer.arguments ?? asked.get(inRun(answer, answer.request_id)).call.arguments),
    );
  // With no identity to tell by, a parallel step's rejected write may be this one in other words.
  const followsARejection = ({ call }) =>
    call.tool === "bank__pay" &&
    ofType("step_parked")
      .flatMap((parked) => (parked.call.call_id === call.call_id && parked.earlier_writes) || [])
      .every(
        ({ arguments: { order } }) =>
          order !== call.arguments.order &&
          verdicts.some((one) => one.step_id === order && one.verdict !== "accept"),
      );
  const afterTheEnd = (event, index) =>
    ofType("run_ended").some((end) => end.subject === event.subject && events.indexOf(end) < index);

  const received = world.askingBank?.received ?? [];
  const answersSent = received.flatMap(({ call, answers }) => answers.map((answer) => ({ call, ...answer })));
  const wasGivenByPerson = ({ call, request_id, elicitation, choice, values }) =>
    ofType("request_answered").some((answer) => {
      const request = asked.get(inRun(answer, answer.request_id));
      return (
        canonicalJson([answer.request_id, answer.choice, answer.values]) ===
          canonicalJson([request_id, choice, values]) &&
        canonicalJson([request.call?.call_id, request.call?.arguments, request.elicitation]) ===
          canonicalJson([call.call_id, call.arguments, elicitation])
      );
    });
  const isLike = (one) => (other) =>
    canonicalJson([one.call_id, one.request_id, one.elicitation]) ===
    canonicalJson([other.call_id, other.request_id, other.elicitation]);

  // Faults aim at busy processes, so now and then they all land on one message.
  const isSetAside = world.read("dead.orchestrator").some(({ reason }) => reason.includes("kept dying"));

  const promises = {
    "the run ends, and succeeds": hasSucceeded,
    "the queues are left empty": world.fleet.queued().length === 0,
    "no request is left marked as open": world.read("requests.>").length === 0,
    "no order is paid twice": world.orders.every((order) => world.timesPaid(order) <= 1),
    "no write that the critic rejected is made": sent.every((call) => call.arguments.note !== WRONG_NOTE),
    "a model's write is made only after the critic has accepted it": sent.every(
      (call) =>
        call.call_id === "call" || checked.includes(canonicalJson(call.edited_from ?? call.arguments)),
    ),
    "every accepted write was made": accepted.every(
      ({ step, batch }) => world.timesPaid(batch?.item.order ?? step.id) > 0,
    ),
    "no order is left unpaid":
      !hasSucceeded ||
      world.orders.every((order) => world.timesPaid(order) > 0 || order === world.customer?.dropped),
    "a calm run asks nothing unless a write is in doubt, or the run is retried":
      world.kind !== "calm" ||
      runs.length > world.goals.length ||
      // The model may reword a call that a message has outdated.
      ofType("step_interrupted").length > 0 ||
      [...asked.values()].every(
        (request) =>
          request.kind === "review" ||
          request.kind === "elicitation" ||
          (request.kind === "approval" &&
            (request.cause === "repeat" ? followsARejection(request) : world.isGated)),
      ) ||
      [...ofType("task_reported"), ...ofType("task_stopped")].some(({ writes }) =>
        writes?.some(({ outcome }) => outcome === "unknown"),
      ),
    "confirm looks before a person is asked": ![...asked.values()].some(wasAskedWithoutLooking),
    "every acceptance has a verdict":
      ofType("step_accepted").filter(({ step_id }) => step_id !== "each").length ===
      verdicts.filter(({ verdict }) => verdict === "accept").length + ofType("wait_ended").length,
    "the run starts and ends once": ["run_started", "run_ended", "run_retried", "run_continued"].every(
      (type) => repeatsIn(ofType(type).map(({ subject }) => subject)).length === 0,
    ),
    "a run fails only for its twist":
      runs.every(({ ending }) => ending?.status === "succeeded") ||
      Object.keys(world.twist).length > 0 ||
      isSetAside,
    "no message is set aside until four orchestrators have been lost":
      !isSetAside || world.fleet.orchestratorsStruck >= 4,
    "every write is in a run's record":
      !isDone || payments.every(({ idempotency_key }) => recordedKeys.includes(idempotency_key)),
    "a gated call is made only as it was approved":
      !world.isGated || payments.every((call) => allowed.includes(canonicalJson(call.arguments))),
    "a write whose server asks is made only once a person has accepted each question":
      !world.askingBank ||
      payments.every((paid) =>
        received.some(
          ({ call, answers }) => call === paid && answers.every(({ choice }) => choice === "accept"),
        ),
      ),
    "a server gets only the answer that a person gave to that question of that call":
      answersSent.every(wasGivenByPerson),
    "every answer is journaled before it is sent": answersSent.every(
      (answer) =>
        answersSent.filter(isLike(answer)).length <=
        journaled("answer_to_server").filter(isLike(answer)).length,
    ),
    "a request is closed once":
      repeatsIn(events.flatMap((event) => (event.request_id ? [inRun(event, event.request_id)] : [])))
        .length === 0,
    "every command is logged once": world.person.commandIds.every(
      // The message that starts a run is also in that run's log.
      (id) =>
        events.filter(({ command_id }) => command_id === id).length ===
        1 + ofType("run_continued").filter(({ command_id }) => command_id === id).length,
    ),
    "nothing changes a run that has ended": events
      .filter(afterTheEnd)
      .every(({ type }) => ["command_refused", "run_retried", "run_continued"].includes(type)),
    "a budget is overshot by at most a call for each task": runs.every(
      ({ usage, blueprint }) =>
        usage.input_tokens <= blueprint.limits.max_tokens + world.orders.length * TOKENS_PER_CALL,
    ),
    "no task is issued or reported twice": ["task_issued", "task_reported"].every(
      (type) => repeatsIn(ofType(type).map((event) => event.task_id ?? event.task.task_id)).length === 0,
    ),
    "no task is finished twice":
      repeatsIn(journaled("report").map(({ report }) => report.task_id)).length === 0,
    "no call is finished twice":
      repeatsIn(journaled("tool_result").map(({ subject, call_id }) => `${subject} ${call_id}`)).length === 0,
    "every call is journaled before it is made": sent.every(
      ({ idempotency_key: key }) => count(sent, key) <= count(journaled("tool_call"), key),
    ),
    "a call keeps its idempotency key": tries.every(
      (ofCall) => new Set(ofCall.map(({ idempotency_key }) => idempotency_key)).size <= 1,
    ),
    "the log keeps the bus's time": world.bus.on("events.*").every(({ body, stored_at_ms }) => {
      const ageMs = stored_at_ms - Date.parse(JSON.parse(body).at);
      return ageMs >= 0 && ageMs < LONGEST_DELAY_MS;
    }),
    "no task is paused before its budget or its time is spent":
      Boolean(world.twist.limits?.max_tokens) ||
      world.bus.on("journal.>").every(({ subject, body, stored_at_ms }) => {
        const isPaused = JSON.parse(body).entries.some(({ report }) => report?.outcome.type === "paused");
        return (
          !isPaused || stored_at_ms >= Date.parse(runDeadlineOf(world.person.runs.get(subject.split(".")[1])))
        );
      }),
    "every goal reaches an orchestrator that has its blueprint": !ofType("run_started").some(
      ({ refused }) => refused,
    ),
    "every step reaches an executor that has its tools": world.missingTools.length === 0,
    "every ending is queued for a webhook that one orchestrator has":
      !world.machines.areMixed ||
      new Set(world.read(`notices.${NEW_WEBHOOK}`).map(({ id }) => id)).size === ofType("run_ended").length,
    "a takeover costs at most the turn in hand":
      world.modelCalls <= journaled("turn").length + takeovers + ofType("task_stopped").length,
    ...(world.customer && promisesToCustomer(world, runs)),
  };
  const broken = Object.keys(promises).filter((promise) => !promises[promise]);
  return [...broken, ...traceFlawsIn(world.read("events.*"))];
}

function promisesToCustomer({ customer, ledger, person, runId, bus }, runs) {
  const chain = runs.filter(({ run_id, first_run_id = run_id }) => first_run_id === runId);
  const marks = [...customer.marks.values()];
  const journals = bus.on("journal.>");
  const isOfChain = ({ journaledAt }) =>
    chain.some(
      ({ run_id }) =>
        journals.find(({ sequence }) => sequence === journaledAt).subject.split(".")[1] === run_id,
    );
  // The executor looks for messages after it has journaled a write, so a write that was journaled later has met them.
  const writes = ledger.filter((entry) => entry.tool !== "status" && entry.journaledAt && isOfChain(entry));
  const waits = chain.flatMap(({ steps }) =>
    steps.filter(
      ({ step, waited, progress }) => step.id === WAIT_ID && waited && progress.status === "accepted",
    ),
  );
  const isInTime = ({ waited }) => customer.signalledAtMs < Date.parse(waited.until);
  return {
    "no write is made while a message is unread": marks.every(({ loggedAt, readAt = Infinity }) =>
      writes.every(({ journaledAt }) => journaledAt <= loggedAt || journaledAt > readAt),
    ),
    "an order that was dropped in time is not paid": marks.every(({ text, loggedAt }) =>
      writes.every(({ order, journaledAt }) => text !== `Drop ${order}` || journaledAt <= loggedAt),
    ),
    "every message is read": person.latest[0]?.messages.every(({ is_read }) => is_read),
    "a chain has no branches":
      repeatsIn(runs.flatMap(({ previous_run }) => previous_run?.run_id ?? [])).length === 0,
    "no wait runs out early": waits.every(
      ({ progress, waited, ended_at }) => !progress.output.timed_out || ended_at >= waited.until,
    ),
    // A signal to a run that has ended is refused, though a retry may wait for it later.
    "a signal that was in time ends its wait":
      chain.length > 1 || waits.every((wait) => !isInTime(wait) || wait.progress.output === "scanned"),
    "no step begins before the wait that it follows has ended": chain.every(({ steps }) =>
      steps.every(
        ({ step, attempts }) =>
          !step.depends_on.includes(WAIT_ID) ||
          attempts.every(
            ({ run_id, started_at }) =>
              run_id || started_at >= steps.find((other) => other.step.id === WAIT_ID).ended_at,
          ),
      ),
    ),
    "no wait is left marked as open": bus.on("waits.>").length === 0,
  };
}
