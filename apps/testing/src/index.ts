export type { Script, Situation, Turns } from "./script.ts";
export { ScriptError } from "./script-player.ts";
export { type StackOptions, startStack, type TestStack } from "./start-stack.ts";
export {
  accept,
  answer,
  askPerson,
  call,
  type ExecutorTurn,
  escalate,
  giveUp,
  type PlannerTurn,
  plan,
  retry,
  step,
  together,
  type VerdictTurn,
} from "./turns.ts";
