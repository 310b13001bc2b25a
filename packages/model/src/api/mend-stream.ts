import { AnthropicError } from "@anthropic-ai/sdk";
import { isJsonObject, type Json, tryParseJson } from "@tercet/base";

const BLANK_LINE = /\r?\n\r?\n/;
const EVENT_NAME = /^event: ?(\w+)$/m;
const DATA_LINES = /(?<=^data:).*/gm;
const EVENTS_WITH_USAGE = ["message_start", "message_delta"];
const MAX_KEPT_LENGTH = 20_000;

/**
 * A server answered with success, but with something other than events, such as a sign-in page. The message is the
 * start of that answer. The SDK would wrap an error that is not of its own class.
 */
export class NotAStreamError extends AnthropicError {
  override name = "NotAStreamError";
}

/**
 * Fills in what gateways leave out of a stream. The SDK skips an event that has no name, even an error, and crashes on
 * a message that has no usage. The content type is not looked at, because some gateways send a good stream with a wrong one.
 */
export function withMendedStream(response: Response): Response {
  if (!response.ok || !response.body) return response;
  const [decoder, encoder] = [new TextDecoder(), new TextEncoder()];
  let unfinished = "";
  let otherText = "";
  let hasEvents = false;
  const mendAll = (blocks: string[]) => {
    const events = blocks.flatMap((block) => mendEvent(block) ?? []);
    hasEvents ||= events.length > 0;
    if (!hasEvents) otherText = [otherText, ...blocks].join("\n").slice(0, MAX_KEPT_LENGTH);
    return encoder.encode(events.map((event) => `${event}\n\n`).join(""));
  };
  const mending = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      const blocks = (unfinished + decoder.decode(chunk, { stream: true })).split(BLANK_LINE);
      unfinished = blocks.pop() ?? "";
      // Even an empty chunk shows the SDK that the connection is alive.
      controller.enqueue(mendAll(blocks));
    },
    flush(controller) {
      const wasCutShort = EVENT_NAME.test(unfinished) && dataOf(unfinished) === undefined;
      if (wasCutShort) return;
      controller.enqueue(mendAll([unfinished]));
      const withoutComments = otherText.replace(/^:.*/gm, "").trim();
      if (!hasEvents && withoutComments) throw new NotAStreamError(withoutComments);
    },
  });
  return new Response(response.body.pipeThrough(mending), response);
}

const dataOf = (block: string): Json | undefined => tryParseJson(block.match(DATA_LINES)?.join("\n") ?? "");

/** Gives `undefined` for a block of text that is not an event. */
function mendEvent(block: string): string | undefined {
  const writtenName = EVENT_NAME.exec(block)?.[1];
  if (writtenName && !EVENTS_WITH_USAGE.includes(writtenName)) return block;
  const data = dataOf(block);
  if (!isJsonObject(data)) return writtenName && block;
  const name = writtenName ?? (data.error ? "error" : data.type);
  if (typeof name !== "string") return undefined;
  if (!EVENTS_WITH_USAGE.includes(name)) return `event: ${name}\n${block}`;
  const usageHolder = isJsonObject(data.message) ? data.message : data;
  usageHolder.usage ??= {};
  return `event: ${name}\ndata: ${JSON.stringify(data)}`;
}
