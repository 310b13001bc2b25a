import { useRef } from "preact/hooks";
import type { Caller } from "../src/access/authenticate.ts";
import type { RequestPage } from "../src/api/schemas.ts";
import { CallerContext, useRights } from "./api/rights.ts";
import { signOut } from "./api/sign-in.ts";
import { useResource } from "./api/use-resource.ts";
import { LoadStatus, ProblemBanner } from "./components/notices.tsx";
import { FleetPage } from "./pages/fleet.tsx";
import { InboxPage } from "./pages/inbox.tsx";
import { RunPage } from "./pages/run.tsx";
import { RunsPage } from "./pages/runs.tsx";
import { SignInPage } from "./pages/sign-in.tsx";
import { Link, useAddress } from "./router.tsx";
import { useScrollPosition } from "./state/use-scroll-position.ts";

export function App() {
  const address = useAddress();
  const callerResource = useResource<Caller>("/me", 30_000);
  const caller = callerResource.data;
  const main = useRef<HTMLElement>(null);
  useScrollPosition(address, main);

  return (
    <CallerContext.Provider value={caller}>
      <header class="top">
        <a class="skip" href="#main">
          Skip to the page
        </a>
        <Link class="brand" href="/">
          <img src="/icon.svg" alt="" width="24" height="24" />
          <span>Tercet</span>
        </Link>
        {caller && <SectionLinks path={address.pathname} />}
        {caller && (
          <span class="who">
            <span>
              {caller.name} · {caller.role}
            </span>
            <button type="button" class="plain" onClick={signOut}>
              Sign out
            </button>
          </span>
        )}
      </header>
      <ProblemBanner />
      <main id="main" ref={main} tabIndex={-1}>
        {caller && <Page address={address} />}
        {!caller &&
          (callerResource.error?.status === 401 ? <SignInPage /> : <LoadStatus of={callerResource} />)}
      </main>
    </CallerContext.Provider>
  );
}

function SectionLinks({ path }: { path: string }) {
  const openRequestCount = useResource<RequestPage>("/requests?limit=1", 2_000).data?.total;
  const { maySeeFleet } = useRights();
  const ariaCurrent = (isCurrent: boolean) => (isCurrent ? "page" : undefined);
  return (
    <nav aria-label="Sections">
      <Link href="/" aria-current={ariaCurrent(path === "/" || path.startsWith("/runs/"))}>
        Runs
      </Link>
      <Link href="/inbox" aria-current={ariaCurrent(path === "/inbox")}>
        Inbox {openRequestCount ? <span class="count">{openRequestCount}</span> : null}
      </Link>
      <Link href="/fleet" aria-current={ariaCurrent(path === "/fleet")}>
        {maySeeFleet ? "Fleet" : "Statistics"}
      </Link>
    </nav>
  );
}

function Page({ address }: { address: URL }) {
  const [, section, runId] = address.pathname.split("/");
  if (section === "runs" && runId) return <RunPage key={runId} runId={runId} address={address} />;
  if (section === "inbox") return <InboxPage address={address} />;
  if (section === "fleet") return <FleetPage address={address} />;
  return section ? <h1>There is no such page</h1> : <RunsPage address={address} />;
}
