import { toVisibleJson } from "@tercet/base/browser";
import type { Choice, InboxItem } from "@tercet/contracts";
import type { RequestState } from "../../src/api/schemas.ts";
import { ApiError, getFromApi } from "../api/fetch.ts";
import { untilAnswered } from "../api/retry.ts";
import type { FormInput } from "../components/form-fields.tsx";
import { Changes } from "../state/changes.ts";
import type { ArgumentsDraft } from "./arguments-draft.ts";

/** What a person has typed into a request's card. */
export interface RequestInput {
  draft?: ArgumentsDraft;
  /** By field, for a tool server's form. */
  formInput?: FormInput;
  note?: string;
}

/** How a request was closed. It is `gone` if its run is no longer stored. */
export type Closure = Exclude<RequestState, { state: "open" }> | { state: "gone" };

/** All that this page knows of one request. */
export interface RequestRow extends RequestInput {
  readonly key: string;
  request: InboxItem;
  /** Counts its changes, so that only the cards that have changed are drawn again. */
  version: number;
  isSelected?: boolean;
  /** The id of the withdrawn request that the input was typed for. */
  inputKeptFrom?: string;
  /** This person's answer. `next` is its turn in a bulk answer, and `queued` its wait for an orchestrator. */
  answer?: { choice: Choice; stage: "next" | "sending" | "queued" | "applied" | "refused" };
  /** Why the last answer failed. */
  error?: string;
  closure?: Closure;
  isBeingLookedUp?: boolean;
  /** While this is above 0, the card has only just come to where it is, so a press on it was meant for something else. */
  recentMoves?: number;
}

/** The rows are outside any component, so that a person can visit another page and lose nothing. */
export const rowByKey = new Map<string, RequestRow>();
export const rowChanges = new Changes();

export function updateRow(row: RequestRow, change: Partial<RequestRow>): void {
  Object.assign(row, change, { version: row.version + 1 });
  rowChanges.notify();
}

export function rowOf(request: InboxItem): RequestRow {
  // The key includes the time, because a run's id can be used again and its requests then have the same ids.
  const key = `${request.run_id} ${request.id} ${request.raised_at}`;
  const row = rowByKey.get(key) ?? { key, request, version: 0 };
  rowByKey.set(key, Object.assign(row, { request }));
  return row;
}

export const isClosed = ({ closure, answer }: RequestRow) =>
  closure !== undefined || answer?.stage === "applied";

export const isBeingAnswered = ({ answer }: RequestRow) =>
  answer !== undefined && answer.stage !== "applied" && answer.stage !== "refused";

export const wasRefused = ({ answer }: RequestRow) => answer?.stage === "refused";

export const isAnswerable = (row: RequestRow) => !isClosed(row) && !isBeingAnswered(row);

export const hasInput = ({ draft, formInput, note }: RequestRow) => Boolean(draft || formInput || note);

/** A request that a list no longer has may have been answered, withdrawn or only moved to another page. */
export async function lookUpClosure(row: RequestRow): Promise<void> {
  if (row.isBeingLookedUp || isClosed(row)) return;
  row.isBeingLookedUp = true;
  const { run_id, id, raised_at } = row.request;
  const found = await untilAnswered(() => getFromApi<RequestState>(`/runs/${run_id}/requests/${id}`)).catch(
    (error: unknown) =>
      error instanceof ApiError && error.status === 404 ? ({ state: "gone" } as const) : undefined,
  );
  row.isBeingLookedUp = false;
  if (!found || (found.state === "open" && found.request.raised_at === raised_at)) return;
  updateRow(row, { closure: found.state === "open" ? { state: "gone" } : found });
  moveInputToReplacements();
}

/** A revised plan often asks for the same call again. An edit of the withdrawn request then belongs to the new one. */
export function moveInputToReplacements(): void {
  const rows = [...rowByKey.values()];
  const callOf = ({ request: { run_id, call } }: RequestRow) =>
    call && toVisibleJson([run_id, call.tool, call.arguments]);
  for (const old of rows.filter(
    (row) => row.closure?.state === "withdrawn" && hasInput(row) && callOf(row),
  )) {
    const replacement = rows.find(
      (row) =>
        row.request.raised_at >= old.request.raised_at &&
        row.request.kind === old.request.kind &&
        isAnswerable(row) &&
        !hasInput(row) &&
        callOf(row) === callOf(old),
    );
    if (!replacement) continue;
    updateRow(replacement, { draft: old.draft, note: old.note, inputKeptFrom: old.request.id });
    updateRow(old, { draft: undefined, note: undefined, formInput: undefined });
  }
}
