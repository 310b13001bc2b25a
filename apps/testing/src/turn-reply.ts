import { type Checked, JsonObject } from "@tercet/base";
import { compileToolSchema } from "@tercet/matching";
import {
  carryOnReply,
  completeStep,
  type ModelRequest,
  planReply,
  questionReply,
  rulingReply,
  type ScriptedCall,
  stepReply,
  type TurnReply,
} from "@tercet/scripted-model";
import type { Script, Situation } from "./script.ts";
import type { Turn } from "./turns.ts";

export type Role = keyof Script;

const VERDICTS = { types: ["verdict"], builders: "accept, retry or escalate" };

export const TURNS_OF_ROLE: Record<Role, { types: string[]; builders: string }> = {
  planner: { types: ["plan", "carry_on", "question"], builders: "plan, carryOn or askPerson" },
  executor: { types: ["calls", "answer"], builders: "call, together, answer or giveUp" },
  critic: VERDICTS,
  write_check: VERDICTS,
  final_review: { types: ["verdict"], builders: "accept or escalate" },
};

/** Builds the reply that says a turn, unless no model could take that turn here. */
export function replyOf(turn: Turn, { goal = "", request }: Situation): Checked<TurnReply> {
  switch (turn.type) {
    case "plan": {
      const spec = { scope: goal, constraints: [], acceptance: ["The goal is met."] };
      return { ok: true, value: planReply(spec, turn.steps.map(completeStep), turn.unchangedIds) };
    }
    case "carry_on":
      return { ok: true, value: carryOnReply(turn.reason) };
    case "question":
      return { ok: true, value: questionReply(turn.question) };
    case "calls": {
      const problems = turn.calls.flatMap((call) => findCallProblem(call, request) ?? []);
      return problems.length > 0 ? { ok: false, problems } : { ok: true, value: { calls: turn.calls } };
    }
    case "answer":
      return { ok: true, value: stepReply(turn.output, turn.claims) };
    case "verdict":
      return { ok: true, value: rulingReply(request, turn) };
  }
}

/** The executor would tell the model of such a mistake, and a list would play on as if the call had been made. */
function findCallProblem(call: ScriptedCall, { tools = [] }: ModelRequest): string | undefined {
  const tool = tools.find(({ name }) => name === call.tool);
  if (!tool) {
    const names = tools.map(({ name }) => name).join(", ") || "none";
    return `${call.tool} is not one of the step's tools, which are: ${names}`;
  }
  const sentArguments = JsonObject.parse(JSON.parse(JSON.stringify(call.arguments)));
  const problem = compileToolSchema(JsonObject.parse(tool.input_schema))(sentArguments);
  return problem && `the call to ${call.tool} does not fit its schema: ${problem}`;
}
