export type { ModelRequest } from "./api/request-schema.ts";
export {
  type Asker,
  askerOf,
  type Exchange,
  exchangesOf,
  sectionOf,
} from "./request-contents.ts";
export type { ErrorReply, Reply, Script, ScriptedCall, TurnReply } from "./script.ts";
export { type ScriptedModel, startScriptedModel } from "./server.ts";
