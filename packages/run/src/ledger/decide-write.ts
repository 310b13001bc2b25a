import { canonicalJson, hashOf, type JsonObject } from "@tercet/base";
import type { CallRuling, ToolUse, WriteRules } from "@tercet/contracts";
import { callsIn } from "../journal/calls.ts";
import { stepIdOfAttempt } from "../tasks/task-ids.ts";
import { confirmingCall } from "./confirm.ts";
import { compareIdentities, missingFromIdentity, type ProposedCall } from "./identity.ts";
import { addressOf, type KnownWrite, knownWrites, type WriteHistory } from "./known-writes.ts";

export type WriteDecision =
  | {
      type: "make";
      /** Set when the call repeats a write in doubt, to that write's key. */
      idempotency_key?: string;
      /** A person has allowed these very arguments, so the tool's gate has no more to ask. */
      is_approved: boolean;
      /** Why the call needs approval even if its tool has no gate. */
      caution?: { because: string; may_repeat?: true };
      /**
       * The fingerprints of the earlier writes that a person has decided about. An approval repeats them, so that they
       * are not asked about again.
       */
      covers: string[];
    }
  | { type: "answer_from_record"; write: KnownWrite }
  /** The tool's `confirm` must look for this write, and then the call is decided again. */
  | { type: "confirm"; write: KnownWrite }
  /** The earlier write stands for this call, which is not made. */
  | { type: "count"; write: KnownWrite | undefined; on_word_of: "person" | "confirm" }
  | WriteQuestion;

export interface WriteQuestion {
  type: "ask";
  kind: "approval" | "unknown_outcome";
  arguments: JsonObject;
  /** The writes that the call would repeat, with those in doubt first. */
  same: KnownWrite[];
  /** The writes that the call may be a rewording of, the most similar first. */
  similar: KnownWrite[];
  /** A fingerprint of each of those writes. The person's decision repeats them. */
  covers: string[];
}

export interface WriteSituation extends WriteHistory {
  rules: WriteRules;
  /** A person's answer about this call, if no try has used it yet. */
  ruling?: Pick<CallRuling, "choice" | "covers">;
  /** The keys of the writes that `confirm` has just looked for. */
  looked_for: ReadonlySet<string>;
  /** The keys of the writes in doubt whose errors show, in the critic's judgement, that they changed nothing. */
  cleared_doubts?: string[];
}

/**
 * The one rule about writes, which `docs/reference/writes.md` gives as a table. The tool's approval rule is applied
 * after it.
 */
export function decideWrite(call: ProposedCall, situation: WriteSituation): WriteDecision {
  const { rules, ruling, looked_for } = situation;
  const known = knownWrites(call, situation);
  if (ruling?.choice === "done")
    return { type: "count", write: writeMeantByDone(known, ruling), on_word_of: "person" };

  const unintended = known.filter((write) => !isMeantToBeRepeated(call, write, situation));
  const same = unintended.filter((write) => isSameWrite(call, write, rules));
  const made = same.filter(({ outcome }) => outcome === "succeeded");
  const inDoubt = same.filter(({ outcome }) => outcome === "unknown");
  const isOwn = (write: KnownWrite) =>
    OF_THIS_STEP.includes(write.belongs_to) && isIdentical(call, write, rules);

  const confirmed = made.find((write) => write.was_confirmed && isOwn(write));
  if (confirmed) return { type: "count", write: confirmed, on_word_of: "confirm" };
  const unchecked = inDoubt.find(
    (write) => !looked_for.has(write.idempotency_key) && canBeConfirmed(write, known, rules),
  );
  if (unchecked && made.length === 0) return { type: "confirm", write: unchecked };

  const similar = unintended
    .filter(
      (write) => !same.includes(write) && mayBeReworded(call, write, rules) && !isCleared(write, situation),
    )
    .toSorted((a, b) => likeness(call, b) - likeness(call, a));
  const fingerprints = new Map([
    ...[...inDoubt, ...made].map((write) => [write, writeFingerprintOf(write, "same")] as const),
    ...similar.map((write) => [write, writeFingerprintOf(write, "similar")] as const),
  ]);
  const isAnswered = (write: KnownWrite) =>
    write.belongs_to === "this_call"
      ? ruling?.choice === "repeat"
      : ruling?.covers?.includes(fingerprints.get(write) ?? "");
  if ([...fingerprints.keys()].every(isAnswered)) {
    // Saying that a write was not made allows that write again, and no other call about the same thing.
    const wasSentAsItIs = inDoubt.some(
      (write) =>
        write.belongs_to !== "lost_history" &&
        canonicalJson(write.arguments) === canonicalJson(call.arguments),
    );
    return {
      type: "make",
      idempotency_key: inDoubt[0]?.idempotency_key,
      is_approved: ruling?.choice === "approve" || wasSentAsItIs,
      caution: findReasonForCaution(call, situation),
      covers: [...fingerprints.values()],
    };
  }

  const recorded = made.find((write) => write.belongs_to === "this_step" && isOwn(write));
  const isCertain = inDoubt.every(({ belongs_to }) => belongs_to === "lost_history");
  if (recorded && isCertain && !modelInsists(call, situation))
    return { type: "answer_from_record", write: recorded };

  const [doubted] = inDoubt;
  return {
    type: "ask",
    kind: doubted ? "unknown_outcome" : "approval",
    // If a person edited the write that is in doubt, it is their version that is asked about and repeated.
    arguments: doubted && isIdentical(call, doubted, rules) ? doubted.arguments : call.arguments,
    same: [...inDoubt, ...made],
    similar,
    covers: [...fingerprints.values()],
  };
}

const OF_THIS_STEP: KnownWrite["belongs_to"][] = ["this_call", "this_attempt", "this_step", "lost_history"];

/**
 * The arguments by which a write is recognised. Asking again for the arguments that a person edited counts as the same
 * write, except that another step's write with an identity is recognised only as it was sent.
 */
function argumentVersionsOf(
  { arguments: args, edited_from, belongs_to }: KnownWrite,
  { identity }: WriteRules,
): JsonObject[] {
  const isOtherWork = belongs_to === "other_work" || belongs_to === "another_item";
  return edited_from && !(isOtherWork && identity.length > 0) ? [args, edited_from] : [args];
}

function isIdentical(call: Pick<ToolUse, "arguments">, write: KnownWrite, rules: WriteRules): boolean {
  return argumentVersionsOf(write, rules).some(
    (args) => canonicalJson(args) === canonicalJson(call.arguments),
  );
}

function sharesIdentity(call: ToolUse, write: KnownWrite, { identity }: WriteRules): boolean {
  return compareIdentities(identity, write.arguments, call.arguments) === "same";
}

function isSameWrite(call: ProposedCall, write: KnownWrite, rules: WriteRules): boolean {
  // A hidden write was found under this call's own claim.
  if (write.hidden || write.belongs_to === "this_call") return true;
  const asked = rules.identity.length === 0 && call.edited_from;
  return (
    isIdentical(call, write, rules) ||
    sharesIdentity(call, write, rules) ||
    Boolean(asked && isIdentical({ arguments: asked }, write, rules))
  );
}

/** A `confirm` read proves nothing if another write, earlier or later, would make the same read succeed. */
function canBeConfirmed(write: KnownWrite, known: KnownWrite[], { confirm }: WriteRules): boolean {
  if (!confirm || !write.was_absent_before) return false;
  const readFor = ({ arguments: args }: KnownWrite) => canonicalJson(confirmingCall(confirm, args));
  return !known.some((other) => other.outcome === "succeeded" && readFor(other) === readFor(write));
}

/**
 * A repeat is intended if the tool is `repeatable`, or if a person wrote the same call in two steps. Neither applies
 * to writes with the same identity, nor to a call whose own outcome is in doubt.
 */
function isMeantToBeRepeated(call: ToolUse, write: KnownWrite, { rules, task }: WriteSituation): boolean {
  const isThisCall = write.belongs_to === "this_call" || write.belongs_to === "lost_history";
  if (isThisCall || write.hidden || sharesIdentity(call, write, rules)) return false;
  return Boolean(rules.repeatable || task.identical_step_ids?.includes(stepIdOfAttempt(write.attempt_id)));
}

/** Without an identity, a reworded repeat of a write cannot be told from a new write. */
function mayBeReworded(call: ToolUse, write: KnownWrite, rules: WriteRules): boolean {
  const { identity } = rules;
  const { belongs_to, outcome, was_confirmed } = write;
  const isAnother = (args: JsonObject) => compareIdentities(identity, args, call.arguments) === "different";
  if (belongs_to === "another_item" || argumentVersionsOf(write, rules).every(isAnother)) return false;
  const isUnaccepted = belongs_to === "this_step" || belongs_to === "unaccepted_work";
  return identity.length > 0 || isUnaccepted || outcome === "unknown" || Boolean(was_confirmed);
}

/** The write check can spare a person the question about a different call, and never the one about the same write. */
function isCleared(
  { outcome, idempotency_key }: KnownWrite,
  { rules, cleared_doubts = [] }: WriteSituation,
): boolean {
  return rules.identity.length === 0 && outcome === "unknown" && cleared_doubts.includes(idempotency_key);
}

function likeness(call: ToolUse, write: KnownWrite): number {
  const isShared = (name: string) =>
    canonicalJson(write.arguments[name]) === canonicalJson(call.arguments[name]);
  return Object.keys(call.arguments).filter(isShared).length;
}

/** The model was given this write's result from the record, and has asked for it once more. */
function modelInsists(call: ToolUse, { entries }: WriteHistory): boolean {
  const asked = canonicalJson([call.tool, call.arguments]);
  return callsIn(entries).some(
    ({ tool, arguments: args, result }) =>
      result?.answered_by === "record" && canonicalJson([tool, args]) === asked,
  );
}

function findReasonForCaution(
  call: ToolUse,
  { task: { denied_calls = [] }, rules: { identity } }: WriteSituation,
) {
  const missing = missingFromIdentity(identity, call.arguments);
  if (missing.length > 0) {
    const because = `it lacks ${missing.join(" and ")}, which its identity names, so a repeat could not be noticed`;
    return { because, may_repeat: true } as const;
  }
  const isLikeDenied = denied_calls.some(
    ({ tool, arguments: args }) =>
      tool === call.tool && compareIdentities(identity, args, call.arguments) !== "different",
  );
  return isLikeDenied ? { because: "a person denied a call like it" } : undefined;
}

const shortIdOf = (write: KnownWrite) => hashOf(addressOf(write)).slice(0, 16);

/** Changes when the write is tried again or its outcome is learned, so that an older answer no longer covers it. */
function writeFingerprintOf(write: KnownWrite, relation: "same" | "similar"): string {
  return `${shortIdOf(write)}.${hashOf([relation, write.arguments, write.outcome, write.claim_sequence]).slice(0, 8)}`;
}

/** The answer `done` refers to the first earlier write that the person was shown. */
function writeMeantByDone(
  known: KnownWrite[],
  { covers: [first] = [] }: Pick<CallRuling, "covers">,
): KnownWrite | undefined {
  return (
    known.find((write) => first?.startsWith(shortIdOf(write))) ??
    known.find(({ belongs_to }) => belongs_to === "this_call")
  );
}
