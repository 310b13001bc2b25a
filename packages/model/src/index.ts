export { Claude, type Model } from "./api/claude.ts";
export { ModelError, NO_CREDENTIALS, SCHEMA_DROPPED_ADVICE, TooLongError } from "./api/errors.ts";
export type { AskedCall } from "./api/tool-uses.ts";
export { sendTrialRequest } from "./api/trial.ts";
export {
  askForAnswer,
  Conversation,
  type ConversationContext,
  type Opening,
} from "./conversation/conversation.ts";
export { parseAnswer } from "./conversation/parse-answer.ts";
export { requestFrom } from "./conversation/request.ts";
export { askOneOfSeveral } from "./conversation/several-conversations.ts";
export { fetchSizeLimit } from "./conversation/size-limit.ts";
export { liveEntries, messagesFrom } from "./conversation/transcript.ts";
export { chargedBytesOf, IMAGE_TEXT_BYTES } from "./prompts/charged-bytes.ts";
export { experienceSections } from "./prompts/experience.ts";
export { answerSchema, formatSections, onlyIf, systemPrompt } from "./prompts/format.ts";
export { messageSections } from "./prompts/messages.ts";
export { projectSections } from "./prompts/project.ts";
export { BYTES_PER_TOKEN, shortenText, shortenValue } from "./prompts/shorten.ts";
