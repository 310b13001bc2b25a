export type { Script, Situation, Turns } from "./script.ts";
export { ScriptError } from "./script-player.ts";
export { type StackOptions, startStack, type TestStack } from "./start-stack.ts";
export {
  accept,
  answer,
  askPerson,
  call,
  carryOn,
  type ExecutorTurn,
  escalate,
  giveUp,
  type PlannerTurn,
  plan,
  retry,
  step,
  together,
  unchanged,
  type VerdictTurn,
  waitStep,
} from "./turns.ts";
