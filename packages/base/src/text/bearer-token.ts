import { createHash, timingSafeEqual } from "node:crypto";

export const bearerTokenIn = (authorization: string | null | undefined): string | undefined =>
  /^Bearer +(\S+)$/i.exec(authorization ?? "")?.[1];

/** A comparison in constant time needs values of equal length, so digests are compared. */
export function isSameSecret(one: string, other: string): boolean {
  const digestOf = (secret: string) => createHash("sha256").update(secret).digest();
  return timingSafeEqual(digestOf(one), digestOf(other));
}
