import {
  type ClaimedWrite,
  canonicalJson,
  type ExecuteTask,
  findGateReason,
  type Tool,
  type ToolCall,
  type WriteRules,
} from "@tercet/contracts";
import {
  claimsNeededFor,
  decideWrite,
  describeQuestion,
  type ProposedCall,
  type Question,
  type WriteDecision,
  writesToShow,
} from "@tercet/run";
import type { ExecutorContext } from "../context.ts";
import type { FoundClaims } from "./claims.ts";
import { confirmWrite, isAbsentSoFar } from "./confirm.ts";
import { earlierWritesTo, withReply } from "./earlier-journals.ts";
import { answerUnsent, entryFor, type OpenCall, parkForApproval } from "./open-call.ts";
import { countedByConfirm, countedByPerson, fromRecord, resultOf } from "./replies.ts";
import { type Progress, sendCall } from "./send-call.ts";

const NO_RULES: WriteRules = { identity: [] };

/** `tool` is absent if it has gone since the write began. */
interface Pass {
  open: OpenCall;
  tool: Tool | undefined;
  timeLimitMs: number;
  claims: FoundClaims;
}

type Decided<Type extends WriteDecision["type"]> = Extract<WriteDecision, { type: Type }>;

/** The shell around `decideWrite`, for one call: it gathers the records, asks for a decision, and carries that out. */
export class PendingWrite {
  readonly #task: ExecuteTask;
  readonly #context: ExecutorContext;
  readonly #lookedFor = new Set<string>();
  #journaledClaims: ClaimedWrite[] = [];

  constructor(task: ExecuteTask, context: ExecutorContext) {
    this.#task = task;
    this.#context = context;
  }

  async advance(
    open: OpenCall,
    { tool, timeLimitMs }: Pick<Pass, "tool" | "timeLimitMs">,
  ): Promise<Progress> {
    const context = this.#context;
    const call = { ...open.use, edited_from: entryFor(open).edited_from };
    const rules = tool ?? NO_RULES;
    const claims = await this.#findClaims(call, rules);
    const decision = decideWrite(call, {
      task: { ...this.#task, earlier_writes: await earlierWritesTo(call.tool, this.#task, context.bus) },
      entries: context.journal.entries,
      claimed: claims.writes,
      rules,
      // No answer can have a call repeated whose tool is gone.
      ruling: tool || open.ruling?.choice === "done" ? open.ruling : undefined,
      looked_for: this.#lookedFor,
    });

    const pass = { open, tool, timeLimitMs, claims };
    switch (decision.type) {
      case "make":
        return this.#make(decision, pass);
      case "answer_from_record": {
        const { reply } = await withReply(context.bus, decision.write);
        return answerUnsent(entryFor(open, { tool }), fromRecord(reply), context);
      }
      case "confirm": {
        const { write } = decision;
        this.#lookedFor.add(write.idempotency_key);
        if (rules.confirm)
          await confirmWrite({ confirm: rules.confirm, call_id: call.call_id, write }, context);
        return { type: "unfinished" };
      }
      case "count":
        return this.#count(decision, pass);
      case "ask":
        return this.#ask(decision, pass);
    }
  }

  async #make(
    { idempotency_key, is_approved, caution, covers }: Decided<"make">,
    { open, tool, ...pass }: Pass,
  ): Promise<Progress> {
    if (!tool) throw new Error(`The tool ${open.use.tool} is gone, so its call cannot be repeated.`);
    // A call that has begun has been through this already.
    const because =
      !is_approved && !open.begun && (caution?.because ?? findGateReason(tool.approval, open.use.arguments));
    if (because) return { ...parkForApproval(open, tool, because), may_repeat: caution?.may_repeat, covers };

    this.#lookedFor.clear();
    const was_absent_before = tool.confirm && (await isAbsentSoFar(tool.confirm, open.use, this.#context));
    const call = { ...entryFor(open, { tool, idempotency_key }), was_absent_before };
    return sendCall({ ...pass, tool, call, task: this.#task }, this.#context);
  }

  async #count(decision: Decided<"count">, { open, tool, claims }: Pass): Promise<Progress> {
    const context = this.#context;
    const write = decision.write && (await withReply(context.bus, decision.write));
    // The journal has the arguments that really ran, where this run may know them.
    const args = write?.hidden ? undefined : write?.arguments;
    const call: ToolCall = {
      ...entryFor(open, { tool, args, idempotency_key: write?.idempotency_key }),
      effect: "write",
    };
    // Only this journal will know that the doubt is over, so other runs need a claim that leads here.
    const settlesDoubt = write?.outcome === "unknown" || write?.was_confirmed;
    if (settlesDoubt && !(await claims.take(call))) return { type: "unfinished" };
    const reply =
      decision.on_word_of === "person"
        ? countedByPerson(write, open.ruling?.text)
        : countedByConfirm(this.#latestLook());
    return answerUnsent(call, reply, context);
  }

  async #ask(question: Question, { open: { use, begun }, tool }: Pass): Promise<Progress> {
    const { bus, journal } = this.#context;
    // The tool reported an error, and `confirm` has not found the write. That is for the step to deal with.
    if (begun?.failed_try?.failure === "error") {
      const result = resultOf(begun, { ok: false, text: begun.failed_try.text });
      await journal.append(result);
      return result;
    }
    const { kind, covers } = question;
    const shown = await Promise.all(writesToShow(question).map((write) => withReply(bus, write)));
    const confirmation = this.#lookedFor.size > 0 ? this.#latestLook() : undefined;
    return {
      type: "parked",
      kind,
      call: { ...use, arguments: question.arguments },
      ...describeQuestion(question, { shown, confirmation }),
      covers,
      ...(kind === "approval" && { may_repeat: true, input_schema: tool?.input_schema }),
    };
  }

  async #findClaims(call: ProposedCall, rules: WriteRules): Promise<FoundClaims> {
    const [task, context] = [this.#task, this.#context];
    const found = await Promise.all(
      claimsNeededFor(call, rules, task).map((claim) => context.findClaims({ call, claim, task }, context)),
    );
    const writes = found.flatMap((one) => one.writes);
    if (canonicalJson(writes) !== canonicalJson(this.#journaledClaims))
      context.journal.stage({ type: "claimed_writes", call_id: call.call_id, writes });
    this.#journaledClaims = writes;
    async function take(taker: ToolCall): Promise<boolean> {
      for (const one of found) if (!(await one.take(taker))) return false;
      return true;
    }
    return { writes, take };
  }

  #latestLook() {
    return this.#context.journal.entries.findLast((entry) => entry.type === "confirmation");
  }
}
