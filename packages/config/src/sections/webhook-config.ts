import type { Environment } from "@tercet/base";
import * as z from "zod";
import { HttpAddress, textWithVariables } from "../variables.ts";

const NoticeType = z.enum(["request_raised", "run_ended"]);
export type NoticeType = z.infer<typeof NoticeType>;

export interface Webhook {
  url: string;
  secret: string;
  events: NoticeType[];
}

const MIN_SECRET_LENGTH = 16;
const PREFIXED_SECRET = /^whsec_([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}(==)?|[A-Za-z0-9+/]{3}=?)?$/;
const BASE64_ADVICE =
  'must be base64, with or without whsec_ before it, or the libraries of Standard Webhooks cannot read it. To keep the key that a receiver already has, use what this prints: echo whsec_$(printf %s "$OLD_SECRET" | openssl base64 -A)';
const PREFIXED_ADVICE = "must be standard base64 after whsec_, with + for - and / for _";

/**
 * Whether the libraries of Standard Webhooks can decode this secret. The strictest take only exact base64, which a phrase
 * such as `supersecretwebhook` is not. The prefix shows that base64 was meant, so its padding may be left out.
 */
function isBase64Secret(secret: string): boolean {
  return PREFIXED_SECRET.test(secret) || Buffer.from(secret, "base64").toString("base64") === secret.trim();
}

export function webhookSchema(env: Environment) {
  const address = HttpAddress.refine(
    (url) => !new URL(url).username && !new URL(url).password,
    "must not hold a user or password; the signature proves the sender",
  );
  const secret = z
    .string()
    // Tools wrap long base64 in lines, and a secret from a file ends in a line break.
    .overwrite((text) => (text.startsWith("whsec_") ? text.replace(/\s/g, "") : text))
    .min(MIN_SECRET_LENGTH, `must have at least ${MIN_SECRET_LENGTH} characters`)
    .refine(isBase64Secret, {
      error: ({ input }) => (String(input).startsWith("whsec_") ? PREFIXED_ADVICE : BASE64_ADVICE),
    });
  return z.strictObject({
    url: textWithVariables(env).pipe(address),
    secret: textWithVariables(env).pipe(secret),
    events: z.array(NoticeType).min(1).default(NoticeType.options),
  });
}
