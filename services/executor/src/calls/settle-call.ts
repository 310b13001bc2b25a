import { randomUUID } from "node:crypto";
import { pause } from "@tercet/bus";
import {
  type ClaimedWrite,
  callsIn,
  canonicalJson,
  type ExecuteTask,
  findGateReason,
  type JsonObject,
  type RecordedCall,
  type Ruling,
  type Tool,
  type ToolCall,
  type ToolResult,
  type ToolUse,
  type WriteRules,
} from "@tercet/contracts";
import {
  claimNeededFor,
  decideWrite,
  describeQuestion,
  isInDoubt,
  type Question,
  writesToShow,
} from "@tercet/run";
import type { ExecutorContext, Parking } from "../context.ts";
import type { FoundClaims } from "./claims.ts";
import { confirmWrite } from "./confirm.ts";
import { earlierWritesTo, withReply } from "./earlier-journals.ts";
import { findMisfit } from "./misfit.ts";
import {
  countedByConfirm,
  countedByPerson,
  denial,
  fromRecord,
  noSuchTool,
  type Reply,
  refusal,
  resultOf,
} from "./replies.ts";
import { sendCall, type Unfinished } from "./send-call.ts";

/** How long one call waits, in all, for a server that answers 429. After that its model is told. */
const RATE_LIMIT_PATIENCE_MS = 300_000;
const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 30_000;

const NO_RULES: WriteRules = { identity: [] };

/** Gets a call its result, or parks it for a person. A tool's failure is a result like any other. */
export function settleCall(
  asked: ToolUse,
  task: ExecuteTask,
  context: ExecutorContext,
): Promise<ToolResult | Parking> {
  return new OpenCall(asked, task, context).settle();
}

/** Records a read that the service answers itself. */
export function answerCall(use: ToolUse, reply: Reply, context: ExecutorContext): Promise<ToolResult> {
  return record({ type: "tool_call", ...use, effect: "read", idempotency_key: randomUUID() }, reply, context);
}

/** Together, so that a crash cannot leave what looks like a write with no result. */
async function record(call: ToolCall, reply: Reply, { journal }: ExecutorContext): Promise<ToolResult> {
  const result = resultOf(call, reply);
  await journal.append(call, result);
  return result;
}

function approvalOf(call: ToolUse, tool: Tool | undefined, why: string): Parking {
  const reason = `This call needs approval, because ${why}.`;
  return { type: "parked", kind: "approval", call, reason, input_schema: tool?.input_schema };
}

/** Where a call stands, as its journal and its task have it. */
interface Standing {
  begun: RecordedCall | undefined;
  /** A person's answer, until a try has used it. */
  ruling: Ruling | undefined;
  /** The call as it is now to be made. */
  use: ToolUse;
}

type Step = ToolResult | Parking | Unfinished;

/** Each pass decides from the journal and the claims afresh, so a call that has waited is held against what happened meanwhile. */
class OpenCall {
  readonly #asked: ToolUse;
  readonly #task: ExecuteTask;
  readonly #context: ExecutorContext;
  readonly #lookedFor = new Set<string>();
  #claimed: ClaimedWrite[] = [];

  constructor(asked: ToolUse, task: ExecuteTask, context: ExecutorContext) {
    this.#asked = asked;
    this.#task = task;
    this.#context = context;
  }

  async settle(): Promise<ToolResult | Parking> {
    for (let waits = 0, waitedMs = 0; ; ) {
      this.#context.signal.throwIfAborted();
      const step = await this.#pass(this.#standing());
      if (step.type !== "unfinished") return step;
      if (!step.rate_limit) continue;

      const backoffMs = Math.min(FIRST_WAIT_MS * 2 ** waits++, LONGEST_WAIT_MS);
      const waitMs = Math.max(step.rate_limit.retry_after_ms ?? backoffMs, backoffMs / 10);
      waitedMs += waitMs;
      if (waitedMs > RATE_LIMIT_PATIENCE_MS)
        return record(this.#entry(this.#standing()), refusal(step.rate_limit.text), this.#context);
      await pause(waitMs, this.#context.signal);
    }
  }

  #standing(): Standing {
    const { call_id, tool } = this.#asked;
    const begun = callsIn(this.#context.journal.entries).find((call) => call.call_id === call_id);
    const given = this.#task.ruling;
    const isUsed = begun?.sent.some(({ request_id }) => request_id === given?.request_id);
    const ruling = given?.call.call_id === call_id && given.call.tool === tool && !isUsed ? given : undefined;
    // What a person allowed is what they were shown, or what they wrote in its place.
    const args = ruling?.arguments ?? (ruling?.call ?? begun ?? this.#asked).arguments;
    return { begun, ruling, use: { call_id, tool, arguments: args } };
  }

  async #pass(standing: Standing): Promise<Step> {
    const { toolbox, meter, signal } = this.#context;
    const { begun, ruling, use } = standing;
    if (ruling?.choice === "deny") return record(this.#entry(standing), denial(ruling), this.#context);

    // A write that has begun is seen to its end, whatever has been spent and whether or not its server is up.
    const hasBegun = begun?.effect === "write" && isInDoubt(begun);
    const timeLimitMs = hasBegun ? Infinity : meter.admit();
    const tool =
      hasBegun && ruling?.choice !== "repeat"
        ? await this.#listedTool()
        : await toolbox.reach(use.tool, signal);
    if (!tool && !hasBegun)
      return record(this.#entry(standing), noSuchTool(use.tool, toolbox.catalogue), this.#context);
    const misfit = tool && !begun && !ruling && findMisfit(use.arguments, tool);
    if (misfit) return record(this.#entry(standing, tool), refusal(misfit), this.#context);

    if (tool && (begun?.effect ?? tool.effect) !== "write" && ruling?.choice !== "done")
      return this.#make(standing, { tool, timeLimitMs });
    return this.#decideWrite(standing, { tool, timeLimitMs });
  }

  async #decideWrite(
    standing: Standing,
    { tool, timeLimitMs }: { tool: Tool | undefined; timeLimitMs: number },
  ): Promise<Step> {
    const [task, context] = [this.#task, this.#context];
    const { begun, use } = standing;
    const rules = tool ?? NO_RULES;
    // Nobody's answer can have a call repeated whose tool is gone.
    const ruling = tool || standing.ruling?.choice === "done" ? standing.ruling : undefined;
    const claims = await this.#findClaims(use, rules);
    const earlier_writes = await earlierWritesTo(use.tool, task, context.bus);
    const history = {
      task: { ...task, earlier_writes },
      entries: context.journal.entries,
      claimed: this.#claimed,
    };
    const decision = decideWrite(use, { ...history, rules, ruling, looked_for: this.#lookedFor });

    switch (decision.type) {
      case "make":
        if (!tool) throw new Error(`The tool ${use.tool} is gone, so its call cannot be repeated.`);
        this.#lookedFor.clear();
        return this.#make(standing, { tool, timeLimitMs, claims, idempotency_key: decision.idempotency_key });
      case "ask_after_denial":
        return approvalOf(use, tool, "a person denied a call like it");
      case "answer_from_record":
        return record(
          this.#entry(standing, tool),
          fromRecord((await withReply(context.bus, decision.write)).reply),
          context,
        );
      case "confirm":
        this.#lookedFor.add(decision.write.idempotency_key);
        if (rules.confirm)
          await confirmWrite(
            { confirm: rules.confirm, call_id: use.call_id, write: decision.write },
            context,
          );
        return { type: "unfinished" };
      case "count": {
        const write = decision.write && (await withReply(context.bus, decision.write));
        const reply =
          decision.on_word_of === "person"
            ? countedByPerson(write, ruling?.text)
            : countedByConfirm(this.#confirmation());
        // The journal has the arguments that really ran, where this run may know them.
        const args = write && !write.hidden ? write.arguments : use.arguments;
        const entry = this.#entry(
          { ...standing, use: { ...use, arguments: args } },
          tool,
          write?.idempotency_key,
        );
        return record({ ...entry, effect: "write" }, reply, context);
      }
      case "ask": {
        if (begun?.failed_try?.failure !== "error") return this.#ask(standing, decision, tool);
        // The tool reported an error, and `confirm` has not found the write. It is for the step to deal with.
        const result = resultOf(begun, { ok: false, text: begun.failed_try.text });
        await context.journal.append(result);
        return result;
      }
    }
  }

  async #make(
    standing: Standing,
    {
      idempotency_key,
      ...cleared
    }: { tool: Tool; timeLimitMs: number; claims?: FoundClaims; idempotency_key?: string },
  ): Promise<Step> {
    const { begun, ruling, use } = standing;
    const gate = begun || ruling ? undefined : findGateReason(cleared.tool.approval, use.arguments);
    if (gate) return approvalOf(use, cleared.tool, gate);
    const call = this.#entry(standing, cleared.tool, idempotency_key);
    return sendCall({ ...cleared, call, task: this.#task }, this.#context);
  }

  async #ask({ use }: Standing, question: Question, tool: Tool | undefined): Promise<Parking> {
    const { kind, covers } = question;
    const shown = await Promise.all(
      writesToShow(question).map((write) => withReply(this.#context.bus, write)),
    );
    const confirmation = this.#lookedFor.size > 0 ? this.#confirmation() : undefined;
    return {
      type: "parked",
      kind,
      call: { ...use, arguments: question.arguments },
      ...describeQuestion(question, { shown, confirmation }),
      covers,
      ...(kind === "approval" && { may_repeat: true, input_schema: tool?.input_schema }),
    };
  }

  #entry({ begun, ruling, use }: Standing, tool?: Tool, idempotencyKey?: string): ToolCall {
    const isAsAsked = (args: JsonObject) => canonicalJson(args) === canonicalJson(this.#asked.arguments);
    return {
      type: "tool_call",
      ...use,
      edited_from: isAsAsked(use.arguments) ? undefined : this.#asked.arguments,
      remark: ruling?.choice === "approve" ? ruling.text : begun?.remark,
      effect: begun?.effect ?? tool?.effect ?? "read",
      polling: tool?.polling || undefined,
      idempotency_key: idempotencyKey ?? begun?.idempotency_key ?? randomUUID(),
      request_id: ruling?.request_id ?? begun?.request_id,
    };
  }

  async #listedTool(): Promise<Tool | undefined> {
    const { toolbox } = this.#context;
    const find = () => toolbox.catalogue.tools.find(({ name }) => name === this.#asked.tool);
    if (!find()) await toolbox.started;
    return find();
  }

  async #findClaims(call: ToolUse, rules: WriteRules): Promise<FoundClaims | undefined> {
    const [task, context] = [this.#task, this.#context];
    const claim = claimNeededFor(call, rules, task);
    const found = claim && (await context.findClaims({ call, claim, task }, context));
    const writes = found?.writes ?? [];
    if (canonicalJson(writes) !== canonicalJson(this.#claimed))
      context.journal.stage({ type: "claimed_writes", call_id: call.call_id, writes });
    this.#claimed = writes;
    return found;
  }

  #confirmation() {
    return this.#context.journal.entries.findLast((entry) => entry.type === "confirmation");
  }
}
