import { countWithNoun, escapeControlCharacters, excerpt } from "@tercet/base/browser";
import type { InboxItem } from "@tercet/contracts";
import { isGatedCall } from "@tercet/run/wording";
import { useMemo } from "preact/hooks";
import { useRights } from "../api/rights.ts";
import { Notice } from "../components/notices.tsx";
import { Link } from "../router.tsx";
import { BulkToolbar, isSelectable } from "./bulk-toolbar.tsx";
import { RequestCard } from "./request-card.tsx";
import { isBeingAnswered, isClosed, type RequestRow, updateRow } from "./rows.ts";
import { useRequestList } from "./use-request-list.ts";

const MAX_GOAL_LENGTH = 200;

interface RequestListProps {
  /** The list keeps its rows under this name. Give it as the key too. */
  listId: string;
  /** The open requests, once they have been loaded. */
  items: InboxItem[] | undefined;
  /** Give a title when all the requests belong to one run. Without a title, each run gets its own heading. */
  title?: string;
  onAnswered(): void;
}

export function RequestList({ listId, items, title, onAnswered }: RequestListProps) {
  const { mayAnswer } = useRights();
  const { rows, element, clearClosed } = useRequestList(listId, items);
  const offersBulk = mayAnswer && rows.filter(({ request }) => isGatedCall(request)).length > 1;
  const closedCount = rows.filter(isClosed).length;

  const renderCard = (row: RequestRow) => (
    <ListedCard key={row.key} row={row} offersBulk={offersBulk} onAnswered={onAnswered} />
  );

  return (
    <div class="requests" ref={element} hidden={rows.length === 0}>
      {title && <h2>{title}</h2>}
      <Notice tone="idle">{!mayAnswer && "Your token may not answer requests."}</Notice>
      {offersBulk && <BulkToolbar rows={rows} onAnswered={onAnswered} />}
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
      {closedCount > 0 && (
        <button type="button" class="plain" onClick={clearClosed}>
          Clear {countWithNoun(closedCount, "closed request")}
        </button>
      )}
    </div>
  );
}

/** A list may have hundreds of cards, which change one at a time. */
function ListedCard({
  row,
  offersBulk,
  onAnswered,
}: {
  row: RequestRow;
  offersBulk: boolean;
  onAnswered(): void;
}) {
  return useMemo(() => {
    const checkbox = {
      checked: Boolean(row.isSelected) && (isSelectable(row) || isBeingAnswered(row)),
      disabled: !isSelectable(row),
      onChange: () => updateRow(row, { isSelected: !row.isSelected }),
    };
    return (
      <RequestCard
        row={row}
        checkbox={offersBulk && isGatedCall(row.request) ? checkbox : undefined}
        onAnswered={onAnswered}
      />
    );
  }, [row.version, row.request, offersBulk, onAnswered]);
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
