import { isLoopbackName } from "@tercet/base";
import * as z from "zod";

const BYTES_IN_UNIT = { MB: 1e6, GB: 1e9, TB: 1e12, MiB: 2 ** 20, GiB: 2 ** 30, TiB: 2 ** 40 };
const SIZE_ADVICE = "must be a size with a unit, such as 512MiB or 8GiB, or none";

/** A count of bytes, which is infinite for `none`. A bare number is refused, because its unit is a guess. */
export const SizeLimit = z
  .string(SIZE_ADVICE)
  .regex(/^(none|\d+(\.\d+)? ?[MGT]i?B)$/, SIZE_ADVICE)
  .transform((text) => {
    const unit = Object.entries(BYTES_IN_UNIT).find(([name]) => text.endsWith(name));
    return unit ? Math.floor(Number.parseFloat(text) * unit[1]) : Number.POSITIVE_INFINITY;
  })
  .refine((bytes) => bytes > 0, "must be more than 0; for no limit, write none");

/** One port of the hosts that `host` matches. `host` is a name or an address as URLs write it, `*.name`, or `*`. */
export interface AllowedHost {
  host: string;
  port: number;
}

const HOST_PATTERN = /^(?<host>\*|(\*\.)?[\w-]+(\.[\w-]+)*|\[[\da-fA-F:.]+\])(:(?<port>\d+))?$/;
const HOST_ADVICE =
  "must be a host with no scheme or path, such as github.com, *.example.com or localhost:4873";
const WEB_PORTS = [443, 80];

export const HostPattern = z.string(HOST_ADVICE).transform((text, context): AllowedHost[] => {
  const { host: written, port } = HOST_PATTERN.exec(text)?.groups ?? {};
  if (!written || !URL.canParse(`http://${text}`) || Number(port) === 0) {
    context.addIssue(HOST_ADVICE);
    return [];
  }
  const host = new URL(`http://${written}`).hostname;
  if (!port && isLoopbackName(host))
    context.addIssue(`is this machine, so it needs a port, such as ${host}:4873`);
  return (port ? [Number(port)] : WEB_PORTS).map((number) => ({ host, port: number }));
});
