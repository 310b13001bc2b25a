import { countWithNoun } from "@tercet/base/browser";
import { isGatedCall } from "@tercet/run/wording";
import { useAction } from "../api/use-action.ts";
import { ActionError } from "../components/notices.tsx";
import { answerAll, confirmIfEnding, isUnsent } from "./answering.ts";
import { isAnswerable, isClosed, type RequestRow, updateRow } from "./rows.ts";

/** A call that is being edited cannot be selected, because a bulk approval would approve its original arguments. */
export const isSelectable = (row: RequestRow) => isAnswerable(row) && isGatedCall(row.request) && !row.draft;

export function BulkToolbar({ rows, onAnswered }: { rows: RequestRow[]; onAnswered(): void }) {
  const bulkAction = useAction();
  const selectable = rows.filter(isSelectable);
  const selected = selectable.filter(({ isSelected }) => isSelected);
  const isAllSelected = selected.length > 0 && selected.length === selectable.length;
  const unsentCount = rows.filter(isUnsent).length;

  function stop() {
    for (const row of rows.filter(isUnsent)) updateRow(row, { answer: undefined });
  }
  function selectAll() {
    for (const row of selectable) updateRow(row, { isSelected: !isAllSelected });
  }
  const buttonProps = (choice: "approve" | "deny") => ({
    "aria-disabled": bulkAction.isBusy || unsentCount > 0 || selected.length === 0,
    onClick: () =>
      unsentCount === 0 &&
      confirmIfEnding(selected, choice) &&
      bulkAction.run(() => answerAll(selected, choice).finally(onAnswered)),
  });
  return (
    <div class="toolbar stack tight">
      <ActionError of={bulkAction} />
      {!rows.every(isClosed) && (
        <div class="card row spread">
          {unsentCount > 0 ? (
            <button type="button" onClick={stop}>
              Stop: {unsentCount} to go
            </button>
          ) : (
            <label class="check">
              <input
                type="checkbox"
                checked={isAllSelected}
                indeterminate={selected.length > 0 && !isAllSelected}
                onChange={selectAll}
              />
              All {countWithNoun(selectable.length, "call")}
            </label>
          )}
          <div class="row">
            <button type="button" class="primary" {...buttonProps("approve")}>
              Approve {selected.length}
            </button>
            <button type="button" {...buttonProps("deny")}>
              Deny {selected.length}
            </button>
          </div>
        </div>
      )}
    </div>
  );
}
