import { isJsonObject, tryParseJson } from "@tercet/base";
import {
  blobNameOf,
  isGoalSubject,
  type StoredDeadLetter,
  type StoredMessage,
  taskIdOfMessage,
} from "@tercet/bus";
import { parseTaskId, runIdOfGoalMessage } from "@tercet/run";

/** The run that a queued message or a tool's health sample is about, even if the message is not valid. */
export function runIdOfMessage(message: StoredMessage): string | undefined {
  if (isGoalSubject(message.subject)) return runIdOfGoalMessage(message);
  const named = parseTaskId(taskIdOfMessage(message))?.run_id ?? blobNameOf(message)?.split("/", 1)[0];
  if (named) return named;

  const body = tryParseJson(Buffer.from(message.body).toString());
  if (!isJsonObject(body)) return undefined;
  const notice = typeof body.body === "string" ? tryParseJson(body.body) : undefined;
  const { run_id } = isJsonObject(notice) && isJsonObject(notice.data) ? notice.data : body;
  return typeof run_id === "string" ? run_id : undefined;
}

/** The message that the letter holds. Its place in its queue is not known. */
export function messageInLetter({ subject, headers, body, encoding }: StoredDeadLetter): StoredMessage {
  return {
    subject: subject.slice(subject.indexOf(".") + 1),
    headers,
    body: Buffer.from(body, encoding),
    sequence: 0,
    stored_at_ms: 0,
  };
}
