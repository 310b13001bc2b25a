// What `tercet login` and `tercet logout` use, as `@tercet/executor/oauth`.
export type { HttpServer } from "../mcp/http-transport.ts";
export { accessKindOf } from "./advice.ts";
export {
  authorizationFetchFor,
  describeAuthorizationFailure,
  hideTokens,
  revokeLogin,
} from "./authorization-server.ts";
export { signIn } from "./sign-in.ts";
