export * from "./claude.ts";
export * from "./conversation.ts";
export { ModelError, NO_CREDENTIALS, TooLongError } from "./errors.ts";
export * from "./experience.ts";
export * from "./fitting.ts";
export * from "./prompting.ts";
export { requestFrom } from "./request.ts";
export * from "./room.ts";
export { liveEntries, messagesFrom } from "./transcript.ts";
