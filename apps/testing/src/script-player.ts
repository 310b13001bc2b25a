import { countWithNoun, excerpt, formatProblems, quote } from "@tercet/base";
import {
  askerOf,
  correctionOf,
  type ModelRequest,
  type Reply,
  sectionOf,
  summaryReply,
} from "@tercet/scripted-model";
import { type Script, type Situation, situationOf, type Turns } from "./script.ts";
import { type Role, replyOf, TURNS_OF_ROLE } from "./turn-reply.ts";
import { accept, plan, step, type Turn } from "./turns.ts";

/** The script ran out, had turns left over, or had a turn that does not fit what Tercet asked. */
export class ScriptError extends Error {
  override name = "ScriptError";
}

/** The turns of one role, or of one role in one step. */
interface Part {
  role: string;
  step?: string;
  turns: Turns<Turn>;
  played: number;
}

const isTurns = (value: unknown): value is Turns<Turn> => Array.isArray(value) || typeof value === "function";

const nameOf = ({ role, step }: Pick<Part, "role" | "step">) =>
  `script.${role}${step === undefined ? "" : `[${JSON.stringify(step)}]`}`;

/** Answers the model's requests from one script, and keeps its place in each list. */
export class ScriptPlayer {
  readonly #parts: Part[];
  readonly #failure = new AbortController();
  /** Aborts, with the error as its reason, when the script first fails. */
  readonly failed: AbortSignal = this.#failure.signal;
  #mayHaveTurnsLeft = false;
  #wasFailureReported = false;

  constructor(script: Script) {
    this.#parts = Object.entries(script).flatMap(([role, given]) => partsOf(role, given));
  }

  /** Throws a `ScriptError` if the script has no fitting reply, and passes on what a script's function throws. */
  async replyTo(request: ModelRequest): Promise<Reply> {
    const role = askerOf(request);
    if (role === "summariser") return summaryReply(request);
    if (role === "teacher") return { answer: { lessons: [] } };
    if (role === undefined || role === "doctor") throw new ScriptError("No role of a run sent this request.");
    const correction = correctionOf(request);
    if (correction) throw new ScriptError(`Tercet refused the last turn of script.${role}:\n${correction}`);

    const situation = situationOf(request);
    const turn = await this.#nextTurn(role, situation);
    requireTurnOf(role, turn, `A turn of script.${role}`);
    const reply = replyOf(turn, situation);
    if (reply.ok) return reply.value;
    throw new ScriptError(`A turn of script.${role} does not fit:\n${formatProblems(reply.problems)}`);
  }

  fail(error: unknown): void {
    this.#failure.abort(error);
  }

  /** The test has been given this error, which explains why the script was not played through. */
  noteReported(error: unknown): void {
    this.#mayHaveTurnsLeft = true;
    if (error === this.failed.reason) this.#wasFailureReported = true;
  }

  /** Throws the script's failure, or names the turns that are left, since the run did not go as the test says. */
  requirePlayedThrough(): void {
    if (!this.#wasFailureReported) this.failed.throwIfAborted();
    if (this.#mayHaveTurnsLeft) return;
    const problems = this.#parts.flatMap(({ turns, played, ...part }) =>
      typeof turns !== "function" && played < turns.length
        ? [`${nameOf(part)} played ${played} of ${countWithNoun(turns.length, "turn")}`]
        : [],
    );
    if (problems.length > 0)
      throw new ScriptError(`The script has turns that were never asked for:\n${formatProblems(problems)}`);
  }

  #nextTurn(role: Role, situation: Situation): Turn | Promise<Turn> {
    const part = this.#parts.find(
      (one) => one.role === role && (one.step === undefined || one.step === situation.step),
    );
    if (!part) {
      if (role !== "planner" && role !== "executor") return accept();
      const isFirstPlan =
        role === "planner" &&
        sectionOf(situation.request, "why_revise") === undefined &&
        situation.messages.length === 0;
      if (isFirstPlan) return plan(step("goal", { description: situation.goal }));
      throw new ScriptError(`The script has no turns for the ${role}.${describeSituation(situation)}`);
    }
    if (typeof part.turns === "function") return part.turns(situation);
    const turn = part.turns[part.played];
    if (!turn) {
      const count = countWithNoun(part.played, "turn");
      throw new ScriptError(`${nameOf(part)} ran out after ${count}.${describeSituation(situation)}`);
    }
    part.played++;
    return turn;
  }
}

function partsOf(role: string, given: unknown): Part[] {
  if (!isRole(role))
    throw new ScriptError(
      `A script has no ${quote(role)}. Its roles are: ${Object.keys(TURNS_OF_ROLE).join(", ")}.`,
    );
  if (given === undefined) return [];
  const byStep: [string | undefined, unknown][] = isTurns(given)
    ? [[undefined, given]]
    : Object.entries(Object(given));
  return byStep.map(([step, turns]) => {
    if (!isTurns(turns) || (step !== undefined && (role === "planner" || role === "final_review")))
      throw new ScriptError(`script.${role} must have its turns in a list, or be a function.`);
    if (typeof turns !== "function")
      for (const [index, turn] of turns.entries())
        requireTurnOf(role, turn, `${nameOf({ role, step })}[${index}]`);
    return { role, step, turns, played: 0 };
  });
}

const isRole = (name: string): name is Role => Object.hasOwn(TURNS_OF_ROLE, name);

/** The types say the same, but a test in JavaScript has none. */
function requireTurnOf(role: Role, turn: Turn | undefined, name: string): void {
  const { types, builders } = TURNS_OF_ROLE[role];
  const isFinalRetry = role === "final_review" && turn?.type === "verdict" && turn.verdict === "retry";
  if (!turn || !types.includes(turn.type) || isFinalRetry)
    throw new ScriptError(`${name} must come from ${builders}.`);
}

/** Says why the model is being asked, which is usually why the script did not expect it. */
function describeSituation({ step, calls, proposed, messages, request }: Situation): string {
  const facts = {
    "The step is": step,
    "The last call was": calls.at(-1),
    "The proposed calls are": proposed.length > 0 ? proposed : undefined,
    "The run was last told": messages.at(-1),
    "The last attempt was sent back with": sectionOf(request, "feedback"),
    "The plan is being revised because of": sectionOf(request, "why_revise"),
  };
  return Object.entries(facts)
    .flatMap(([lead, fact]) =>
      fact === undefined ? [] : `\n${lead}: ${excerpt(JSON.stringify(fact), 1_000)}`,
    )
    .join("");
}
