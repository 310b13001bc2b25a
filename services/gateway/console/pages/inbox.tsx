import { countWithNoun } from "@tercet/base/browser";
import type { RequestPage } from "../../src/api/schemas.ts";
import { useResource } from "../api/use-resource.ts";
import { EmptyState, LoadStatus } from "../components/notices.tsx";
import { Pager } from "../components/pager.tsx";
import { useTitle } from "../components/use-title.ts";
import { RequestList } from "../requests/request-list.tsx";
import { withQuery } from "../router.tsx";

export function InboxPage({ address }: { address: URL }) {
  const inbox = useResource<RequestPage>(
    withQuery("/requests", { cursor: address.searchParams.get("cursor") }),
    2_000,
  );
  const { requests = [], total = 0, next_cursor = null } = inbox.data ?? {};
  useTitle(total > 0 ? `Inbox (${total})` : "Inbox");
  return (
    <>
      <div class="row spread">
        <h1>Inbox</h1>
        {total > 0 && <p class="quiet">{countWithNoun(total, "open request")}, the oldest first</p>}
      </div>
      <RequestList
        key={address.search}
        listId={`inbox ${address.search}`}
        items={inbox.data?.requests}
        onAnswered={inbox.reload}
      />
      <LoadStatus of={inbox} />
      {inbox.data && requests.length === 0 && (
        <EmptyState>
          {total > 0 ? "There are no more on this page." : "Nothing waits for a person."}
        </EmptyState>
      )}
      <Pager address={address} next={next_cursor} />
    </>
  );
}
