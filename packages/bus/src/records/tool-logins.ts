import { hashOf, InputError } from "@tercet/base";
import { ToolLogin } from "@tercet/contracts";
import { SHARED_BLOB_OWNER } from "../messages/blobs.ts";
import { openMessages, sendJson } from "../messages/messages.ts";
import { subjects } from "../subjects.ts";
import type { Transport } from "../transport.ts";

/** A much larger message would go to the object store, which every role may read. */
const MAX_LOGIN_BYTES = 64 * 1024;

/** A login belongs to both, so it is never sent to another address, and two entries can be two accounts. */
export interface LoginOwner {
  name: string;
  url: string;
}

export interface StoredLogin {
  login: ToolLogin;
  sequence: number;
  stored_at_ms: number;
}

const subjectOf = ({ name, url }: LoginOwner) => subjects.login(hashOf([name, new URL(url).href]));

export async function readToolLogin(bus: Transport, owner: LoginOwner): Promise<StoredLogin | undefined> {
  const message = await bus.readNext(subjectOf(owner), 0);
  if (!message) return undefined;
  const [login] = await openMessages(bus, [message], ToolLogin);
  return login && { login, sequence: message.sequence, stored_at_ms: message.stored_at_ms };
}

/** Replaces the login, and resolves to its sequence. With `expectedSequence`, only if nobody has replaced it since. */
export async function storeToolLogin(
  bus: Transport,
  owner: LoginOwner,
  { login, expectedSequence }: { login: ToolLogin; expectedSequence?: number },
): Promise<number> {
  const maxBytes = Math.min(MAX_LOGIN_BYTES, bus.maxPayload / 2);
  if (Buffer.byteLength(JSON.stringify(login)) > maxBytes)
    throw new InputError(`The tokens of ${owner.name} are longer than the limit of ${maxBytes} bytes.`);
  return sendJson(bus, subjectOf(owner), login, { owner: SHARED_BLOB_OWNER, expectedSequence });
}
