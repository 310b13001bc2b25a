export { type HttpOptions, type HttpToolServer, serveHttp } from "./serve-http.ts";
export { serveStdio } from "./serve-stdio.ts";
export {
  type CallContext,
  Refusal,
  type ServerOptions,
  type Tool,
  type ToolConfirm,
  type Tools,
  tool,
} from "./tool.ts";
