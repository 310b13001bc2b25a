import { countWithNoun, escapeControlCharacters, excerpt } from "@tercet/base/browser";
import type { InboxItem } from "@tercet/contracts";
import { isGatedCall } from "@tercet/run/wording";
import { useState } from "preact/hooks";
import type { AnswerBody, CommandOutcome } from "../../src/api/schemas.ts";
import { ApiError, postToApi } from "../api/fetch.ts";
import { useRights } from "../api/rights.ts";
import { useAction } from "../api/use-action.ts";
import { Notice } from "../components/notices.tsx";
import { Link } from "../router.tsx";
import { RequestCard } from "./request-card.tsx";
import { type RequestRow, useRequestRows } from "./use-request-rows.ts";

const MAX_GOAL_LENGTH = 200;

interface RequestListProps {
  items: InboxItem[];
  /** Give a title when all the requests belong to one run. Without a title, each run gets its own heading. */
  title?: string;
  onAnswered(): void;
}

export function RequestList({ items, title, onAnswered }: RequestListProps) {
  const { mayAnswer } = useRights();
  const { rows, updateInput, clearClosed } = useRequestRows(items);
  const [selectedKeys, setSelectedKeys] = useState(new Set<string>());
  const bulkAction = useAction();

  const offersBulk = mayAnswer && rows.filter(({ request }) => isGatedCall(request)).length > 1;
  // A call that is being edited cannot be selected, because a bulk approval would approve its original arguments.
  const selectableRows = rows.filter(
    ({ request, isOpen, draft }) => isOpen && isGatedCall(request) && !draft,
  );
  const selectedRows = selectableRows.filter(({ key }) => selectedKeys.has(key));
  const closedRows = rows.filter(({ isOpen }) => !isOpen);

  async function sendAnswer(
    { key, request: { run_id, id }, note }: RequestRow,
    answer: AnswerBody,
  ): Promise<void> {
    const body = { ...answer, text: note || undefined };
    // A row that has input is kept, and the request may close before the reply to this answer arrives.
    updateInput(key, {});
    const { outcome } = await postToApi<CommandOutcome>(
      `/runs/${run_id}/requests/${id}/answer`,
      body,
    ).finally(onAnswered);
    updateInput(key, {
      answerSummary: `You chose ${answer.choice}${outcome === "queued" ? ", which waits for an orchestrator" : ""}`,
    });
  }

  /** Answers exactly the requests that were selected, and no request that has arrived since. */
  async function sendAnswerToSelected(choice: "approve" | "deny"): Promise<void> {
    const failures: string[] = [];
    for (const row of selectedRows) {
      try {
        await sendAnswer(row, { choice });
      } catch (error) {
        failures.push(
          `${row.request.run_id} ${row.request.id}: ${error instanceof Error ? error.message : error}`,
        );
        if (!(error instanceof ApiError && error.status === 409)) break;
      }
    }
    if (failures.length > 0) throw new Error(failures.join("\n"));
  }

  function setRowsSelected(changedRows: RequestRow[], isSelected: boolean) {
    const keys = changedRows.map(({ key }) => key);
    setSelectedKeys(
      (previous) =>
        new Set(isSelected ? [...previous, ...keys] : [...previous].filter((key) => !keys.includes(key))),
    );
  }

  function renderCard(row: RequestRow) {
    const isSelected = selectedRows.includes(row);
    const checkbox = {
      checked: isSelected,
      disabled: !selectableRows.includes(row),
      onChange: () => setRowsSelected([row], !isSelected),
    };
    return (
      <RequestCard
        key={row.key}
        row={row}
        checkbox={offersBulk && isGatedCall(row.request) ? checkbox : undefined}
        onInput={(input) => updateInput(row.key, input)}
        sendAnswer={(answer) => sendAnswer(row, answer)}
      />
    );
  }

  const isAllSelected = selectedRows.length > 0 && selectedRows.length === selectableRows.length;
  const bulkButtonProps = (choice: "approve" | "deny") => ({
    "aria-disabled": bulkAction.isBusy || selectedRows.length === 0,
    onClick: () => bulkAction.run(() => sendAnswerToSelected(choice)),
  });
  return (
    <div class="requests" hidden={rows.length === 0 && !bulkAction.error}>
      {title && <h2>{title}</h2>}
      <Notice tone="idle">{!mayAnswer && "Your token may not answer requests."}</Notice>
      <div class="toolbar stack tight">
        <Notice tone="bad">{bulkAction.error}</Notice>
        {offersBulk && closedRows.length < rows.length && (
          <div class="card row spread">
            <label class="check">
              <input
                type="checkbox"
                checked={isAllSelected}
                indeterminate={selectedRows.length > 0 && !isAllSelected}
                onChange={() => setRowsSelected(selectableRows, !isAllSelected)}
              />
              All {countWithNoun(selectableRows.length, "call")}
            </label>
            <div class="row">
              <button type="button" class="primary" {...bulkButtonProps("approve")}>
                Approve {selectedRows.length}
              </button>
              <button type="button" {...bulkButtonProps("deny")}>
                Deny {selectedRows.length}
              </button>
            </div>
          </div>
        )}
      </div>
      {groupByRun(rows).map(({ first: { key, request }, all }) => (
        <section key={key} class="stack tight">
          {!title && (
            <h2 class="of-run">
              <Link href={`/runs/${request.run_id}`}>
                {escapeControlCharacters(excerpt(request.goal, MAX_GOAL_LENGTH))}
              </Link>{" "}
              <code class="quiet">{request.run_id}</code>
            </h2>
          )}
          <ul class="card list">{all.map(renderCard)}</ul>
        </section>
      ))}
      {closedRows.length > 0 && (
        <button type="button" class="plain" onClick={clearClosed}>
          Clear {countWithNoun(closedRows.length, "closed request")}
        </button>
      )}
    </div>
  );
}

function groupByRun(rows: RequestRow[]): { first: RequestRow; all: RequestRow[] }[] {
  const groups: { first: RequestRow; all: RequestRow[] }[] = [];
  for (const row of rows) {
    const last = groups.at(-1);
    if (last?.first.request.run_id === row.request.run_id) last.all.push(row);
    else groups.push({ first: row, all: [row] });
  }
  return groups;
}
