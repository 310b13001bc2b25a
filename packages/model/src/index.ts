export * from "./claude.ts";
export * from "./conversation.ts";
export { ModelError, NO_CREDENTIALS } from "./errors.ts";
export * from "./prompting.ts";
