export type { BilledUsage } from "./api/prompt-cache.ts";
export type { ModelRequest } from "./api/request-schema.ts";
export {
  carryOnReply,
  completeStep,
  type DraftCriterion,
  type DraftSpec,
  type DraftStep,
  planReply,
  questionReply,
  type Ruling,
  rulingReply,
  type StepClaims,
  stepReply,
  summaryReply,
} from "./replies.ts";
export {
  type Asker,
  askerOf,
  correctionOf,
  type Exchange,
  exchangesOf,
  messagesOf,
  sectionOf,
} from "./request-contents.ts";
export type { ErrorReply, Reply, Script, ScriptedCall, TurnReply } from "./script.ts";
export { type ScriptedModel, startScriptedModel } from "./server.ts";
