import { messageOf } from "@tercet/base";
import { DEFAULT_SPECIALIST } from "@tercet/contracts";
import { ErrorCode, NatsError } from "nats";
import { BusError, ConflictError, ForbiddenError, FullError } from "../errors.ts";

export const API_ERROR = {
  accountLimit: 10002,
  noSuitablePeers: 10005,
  consumerNotFound: 10014,
  serverLimit: 10023,
  noMessage: 10037,
  notEnabledForAccount: 10039,
  streamNotFound: 10059,
  subjectsOverlap: 10065,
  wrongLastSequence: 10071,
  storageExceeded: 10047,
  storeFailed: 10077,
  wrongLastSequenceInFlight: 10164,
};

const AFTER_A_FULL_DISK =
  'Make room on its disk, or shorten "retention" in the config. Then restart nats-server: it takes its limit from the room that is free when it starts, ' +
  "so one that started on a full disk stores nothing until it is started again.";

export function isApiError(error: unknown, ...codes: number[]): boolean {
  return error instanceof NatsError && codes.includes(error.api_error?.err_code ?? 0);
}

export function deniedSubject(error: unknown): string | undefined {
  return error instanceof NatsError ? error.permissionContext?.subject : undefined;
}

/** No error of the NATS client leaves this package. */
export function toBusError(error: unknown, action: string): BusError {
  if (error instanceof BusError) return error;
  if (isApiError(error, API_ERROR.wrongLastSequence, API_ERROR.wrongLastSequenceInFlight)) {
    return new ConflictError(`Could not ${action}: someone else wrote first`);
  }
  const denied = deniedSubject(error);
  if (denied && /\.(STREAM|CONSUMER)\.(DURABLE\.)?CREATE\./.test(denied)) {
    const [, specialist = DEFAULT_SPECIALIST] = /\.tasks\.execute\.([\w-]+)$/.exec(action) ?? [];
    const flag = specialist === DEFAULT_SPECIALIST ? "" : ` --specialist ${specialist}`;
    // This is not a `ForbiddenError`, because a service that starts before the migration must wait for it and try
    // again.
    return new BusError(
      `Could not ${action}: a stream or consumer is missing, and only an admin may create it. Run: tercet migrate${flag}`,
    );
  }
  if (denied)
    return new ForbiddenError(
      `Could not ${action}: this identity may not use ${denied}. Check NATS_NKEY and TERCET_NAMESPACE, or after an upgrade run tercet keys again.`,
    );
  if (isApiError(error, API_ERROR.subjectsOverlap)) {
    return new BusError(
      `Could not ${action}: another stream already holds those subjects. Remove it, or use another TERCET_NAMESPACE or TERCET_DATA_DIR.`,
    );
  }
  const description = (error instanceof NatsError && error.api_error?.description) || messageOf(error);
  if (isApiError(error, API_ERROR.noSuitablePeers)) {
    return new BusError(
      `Could not ${action}: the cluster has fewer usable servers than TERCET_REPLICAS asks for (${description}). ` +
        "Check that each is running and has room on its disk. If they all are, restart them.",
    );
  }
  const outOfRoom = isApiError(error, API_ERROR.storeFailed) && /maximum|no space/.test(description);
  if (
    isApiError(error, API_ERROR.serverLimit, API_ERROR.storageExceeded) ||
    (outOfRoom && /no space/.test(description))
  )
    return new FullError(`could not ${action}: ${description}`, AFTER_A_FULL_DISK);
  if (outOfRoom || isApiError(error, API_ERROR.accountLimit))
    return new FullError(`could not ${action}: ${description}`);
  const unanswered = error instanceof NatsError && error.code === ErrorCode.NoResponders;
  const why = unanswered
    ? "JetStream did not answer; it may be starting, turned off or out of disk, or lack its streams"
    : description;
  return new BusError(`Could not ${action}: ${why}`);
}
