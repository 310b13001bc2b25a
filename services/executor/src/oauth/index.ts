// What the `tercet` command uses, as `@tercet/executor/oauth`.
export type { HttpServer } from "../mcp/http-transport.ts";
export { accessKindOf } from "./advice.ts";
export {
  authorizationFetchFor,
  describeAuthorizationFailure,
  hideTokens,
  revokeLogin,
} from "./authorization-server.ts";
export { loginBusVariablesOf } from "./login-bus.ts";
export { signIn } from "./sign-in.ts";
