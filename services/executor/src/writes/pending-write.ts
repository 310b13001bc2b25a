import { canonicalJson } from "@tercet/base";
import type { ClaimedWrite, ExecuteTask, Tool, ToolCall, WriteRules } from "@tercet/contracts";
import {
  claimsNeededFor,
  decideWrite,
  describeWriteQuestion,
  type KnownWrite,
  type ProposedCall,
  type WriteDecision,
  type WriteQuestion,
  writesToShow,
} from "@tercet/run";
import { findReasonToAskApproval } from "../calls/approval-rules.ts";
import {
  approvalRequestFor,
  journalEntryFor,
  journalUnsentCall,
  needsWriteCheck,
  type OpenCall,
} from "../calls/open-call.ts";
import { replyConfirmedByPerson, replyConfirmedByRead, replyFromRecord, resultOf } from "../calls/replies.ts";
import { type CallProgress, sendCall } from "../calls/send-call.ts";
import { type ExecutorContext, NEEDS_WRITE_CHECK } from "../context.ts";
import type { FoundClaims } from "./claims.ts";
import { runAndJournalConfirmation, runConfirmationBeforeWrite } from "./confirm.ts";
import { loadEarlierWritesTo, loadReplyOf } from "./earlier-writes.ts";

const NO_RULES: WriteRules = { identity: [] };

/** `tool` is absent if the tool has left the catalogue since the write began. */
interface DecisionInputs {
  openCall: OpenCall;
  tool: Tool | undefined;
  timeLimitMs: number;
  claims: FoundClaims;
}

type DecisionOfType<Type extends WriteDecision["type"]> = Extract<WriteDecision, { type: Type }>;

/** A call needs no second check if it only repeats, word for word, a write of this step that is in doubt. */
function mayLeadToNewWrite(decision: WriteDecision): boolean {
  if (decision.type === "make") return !decision.is_approved;
  if (decision.type !== "ask") return false;
  const isOwnWriteInDoubt = ({ outcome, belongs_to, arguments: args }: KnownWrite) =>
    outcome === "unknown" &&
    ["this_attempt", "this_step"].includes(belongs_to) &&
    canonicalJson(args) === canonicalJson(decision.arguments);
  return !decision.same.some(isOwnWriteInDoubt);
}

/**
 * Does the I/O around the pure `decideWrite` for one call: reads the records, gets a decision, and carries
 * the decision out.
 */
export class PendingWrite {
  readonly #task: ExecuteTask;
  readonly #context: ExecutorContext;
  /** The idempotency keys of the writes that `confirm` has looked for since the last send. */
  readonly #keysLookedFor = new Set<string>();
  #journaledClaims: ClaimedWrite[] = [];

  constructor(task: ExecuteTask, context: ExecutorContext) {
    this.#task = task;
    this.#context = context;
  }

  async decideAndPerform(
    openCall: OpenCall,
    { tool, timeLimitMs }: Pick<DecisionInputs, "tool" | "timeLimitMs">,
  ): Promise<CallProgress> {
    const context = this.#context;
    const call = { ...openCall.use, edited_from: journalEntryFor(openCall).edited_from };
    const rules = tool ?? NO_RULES;
    const claims = await this.#readClaims(call, rules);
    const decision = decideWrite(call, {
      task: { ...this.#task, earlier_writes: await loadEarlierWritesTo(call.tool, this.#task, context.bus) },
      entries: context.journal.entries,
      claimed: claims.writes,
      rules,
      // If the tool is gone, the call cannot be repeated, so the only answer of a person that still applies
      // is `done`.
      ruling: tool || openCall.ruling?.choice === "done" ? openCall.ruling : undefined,
      looked_for: this.#keysLookedFor,
      cleared_doubts: openCall.writeCheck?.cleared_doubts,
    });
    if (mayLeadToNewWrite(decision) && needsWriteCheck(openCall, this.#task)) return NEEDS_WRITE_CHECK;

    const inputs = { openCall, tool, timeLimitMs, claims };
    switch (decision.type) {
      case "make":
        return this.#sendWrite(decision, inputs);
      case "answer_from_record": {
        const { reply } = await loadReplyOf(context.bus, decision.write);
        return journalUnsentCall(journalEntryFor(openCall, { tool }), replyFromRecord(reply), context);
      }
      case "confirm": {
        const { write } = decision;
        this.#keysLookedFor.add(write.idempotency_key);
        if (rules.confirm)
          await runAndJournalConfirmation({ confirm: rules.confirm, call_id: call.call_id, write }, context);
        return { type: "unfinished" };
      }
      case "count":
        return this.#journalAsMade(decision, inputs);
      case "ask":
        return this.#askPerson(decision, inputs);
    }
  }

  /**
   * Claims again a write that has waited for a person, and resolves to false if another call has claimed it since it
   * was sent. The new claim also outdates a person's word to another call that this write has not been made.
   */
  async renewClaim(call: ToolCall, rules: WriteRules): Promise<boolean> {
    const { entries } = this.#context.journal;
    const sentAt = entries.findLastIndex(
      (entry) => entry.type === "tool_call" && entry.call_id === call.call_id,
    );
    const knownSequences = entries
      .slice(0, sentAt)
      .flatMap((entry) =>
        entry.type === "claimed_writes" && entry.call_id === call.call_id ? entry.writes : [],
      )
      .map(({ claim_sequence }) => claim_sequence);
    const claims = await this.#readClaims(call, rules);
    const hasNewRival = claims.writes.some(({ claim_sequence }) => !knownSequences.includes(claim_sequence));
    return !hasNewRival && claims.storeClaimFor(call);
  }

  async #sendWrite(
    { idempotency_key, is_approved, caution, covers }: DecisionOfType<"make">,
    { openCall, tool, ...inputs }: DecisionInputs,
  ): Promise<CallProgress> {
    if (!tool) throw new Error(`The tool ${openCall.use.tool} is gone, so its call cannot be repeated.`);
    // A call that the journal already records has passed its approval before.
    const because =
      !is_approved &&
      !openCall.recordedCall &&
      (caution?.because ?? findReasonToAskApproval(tool.approval, openCall.use.arguments));
    if (because)
      return { ...approvalRequestFor(openCall, tool, because), may_repeat: caution?.may_repeat, covers };

    this.#keysLookedFor.clear();
    const was_absent_before =
      tool.confirm && (await runConfirmationBeforeWrite(tool.confirm, openCall.use, this.#context));
    const call = { ...journalEntryFor(openCall, { tool, idempotency_key }), was_absent_before };
    return sendCall({ ...inputs, tool, call, task: this.#task }, this.#context);
  }

  async #journalAsMade(
    decision: DecisionOfType<"count">,
    { openCall, tool, claims }: DecisionInputs,
  ): Promise<CallProgress> {
    const context = this.#context;
    const write = decision.write && (await loadReplyOf(context.bus, decision.write));
    // The journal gets the arguments that really ran, unless the earlier write is hidden from this run.
    const args = write?.hidden ? undefined : write?.arguments;
    const call: ToolCall = {
      ...journalEntryFor(openCall, { tool, args, idempotency_key: write?.idempotency_key }),
      effect: "write",
    };
    // Only this journal will show that the write is no longer in doubt, so other runs need a claim that names
    // this call.
    const resolvesDoubt = write?.outcome === "unknown" || write?.was_confirmed;
    if (resolvesDoubt && !(await claims.storeClaimFor(call))) return { type: "unfinished" };
    const reply =
      decision.on_word_of === "person"
        ? replyConfirmedByPerson(write, openCall.ruling?.text)
        : replyConfirmedByRead(this.#latestConfirmation());
    return journalUnsentCall(call, reply, context);
  }

  async #askPerson(
    question: WriteQuestion,
    { openCall: { use, recordedCall }, tool }: DecisionInputs,
  ): Promise<CallProgress> {
    const { bus, journal } = this.#context;
    // The tool reported an error, and `confirm` did not find the write. The step gets the error as the call's
    // result, and no person is asked.
    if (recordedCall?.failed_try?.failure === "error") {
      const result = resultOf(recordedCall, { ok: false, text: recordedCall.failed_try.text });
      await journal.append(result);
      return result;
    }
    const { kind, covers } = question;
    const writesWithReplies = await Promise.all(
      writesToShow(question).map((write) => loadReplyOf(bus, write)),
    );
    const confirmation = this.#keysLookedFor.size > 0 ? this.#latestConfirmation() : undefined;
    return {
      type: "parked",
      kind,
      call: { ...use, arguments: question.arguments },
      ...describeWriteQuestion(question, { shown: writesWithReplies, confirmation }),
      covers,
      ...(kind === "approval" && { may_repeat: true, input_schema: tool?.input_schema }),
    };
  }

  async #readClaims(call: ProposedCall, rules: WriteRules): Promise<FoundClaims> {
    const [task, context] = [this.#task, this.#context];
    const claimSets = await Promise.all(
      claimsNeededFor(call, rules, task).map((claim) => context.readClaims({ call, claim, task }, context)),
    );
    const writes = claimSets.flatMap((claimSet) => claimSet.writes);
    if (canonicalJson(writes) !== canonicalJson(this.#journaledClaims))
      context.journal.stage({ type: "claimed_writes", call_id: call.call_id, writes });
    this.#journaledClaims = writes;
    async function storeClaimFor(claimingCall: ToolCall): Promise<boolean> {
      for (const claimSet of claimSets) if (!(await claimSet.storeClaimFor(claimingCall))) return false;
      return true;
    }
    return { writes, storeClaimFor };
  }

  #latestConfirmation() {
    return this.#context.journal.entries.findLast((entry) => entry.type === "confirmation");
  }
}
