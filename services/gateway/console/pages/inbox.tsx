import { counted } from "@tercet/contracts/wording";
import type { Inbox } from "../../src/api/commands.ts";
import { useResource } from "../hooks.ts";
import { Empty, Pager, Trouble, useTitle } from "../parts.tsx";
import { Requests } from "../requests/requests.tsx";
import { withQuery } from "../router.tsx";

export function InboxPage({ address }: { address: URL }) {
  const inbox = useResource<Inbox>(
    withQuery("/requests", { cursor: address.searchParams.get("cursor") }),
    2_000,
  );
  const { requests = [], total = 0, next_cursor = null } = inbox.data ?? {};
  useTitle(total > 0 ? `Inbox (${total})` : "Inbox");
  return (
    <>
      <div class="row spread">
        <h1>Inbox</h1>
        {total > 0 && <p class="quiet">{counted(total, "open request")}, the oldest first</p>}
      </div>
      <Trouble of={inbox} />
      <Requests key={address.search} items={requests} onAnswered={inbox.reload} />
      {inbox.data && requests.length === 0 && (
        <Empty>{total > 0 ? "There are no more on this page." : "Nothing waits for a person."}</Empty>
      )}
      <Pager address={address} next={next_cursor} />
    </>
  );
}
