import { useEffect, useRef } from "preact/hooks";
import type { Inbox } from "../src/api/commands.ts";
import type { Caller } from "../src/guards.ts";
import { CallerContext, token } from "./api.ts";
import { useResource } from "./hooks.ts";
import { FleetPage } from "./pages/fleet.tsx";
import { InboxPage } from "./pages/inbox.tsx";
import { RunPage } from "./pages/run.tsx";
import { RunsPage } from "./pages/runs.tsx";
import { SignIn } from "./pages/sign-in.tsx";
import { Trouble } from "./parts.tsx";
import { Link, useAddress } from "./router.tsx";

export function App() {
  const address = useAddress();
  const me = useResource<Caller>("/me", 30_000);
  const caller = me.error?.status === 401 ? undefined : me.data;
  const main = useRef<HTMLElement>(null);
  const shown = useRef(address.pathname);
  useEffect(() => {
    // As after a real navigation, the keyboard starts from the top of the new page.
    if (shown.current === address.pathname) return;
    shown.current = address.pathname;
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [address.pathname]);

  function signOut() {
    token.clear();
    me.reload();
  }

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
        {caller && <Sections path={address.pathname} />}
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
      <main id="main" ref={main} tabIndex={-1}>
        {caller && <Page address={address} />}
        {!caller && (me.error?.status === 401 ? <SignIn onToken={me.reload} /> : <Trouble of={me} />)}
      </main>
    </CallerContext.Provider>
  );
}

function Sections({ path }: { path: string }) {
  const waiting = useResource<Inbox>("/requests?limit=1", 2_000).data?.total;
  const current = (isIt: boolean) => (isIt ? "page" : undefined);
  return (
    <nav aria-label="Sections">
      <Link href="/" aria-current={current(path === "/" || path.startsWith("/runs/"))}>
        Runs
      </Link>
      <Link href="/inbox" aria-current={current(path === "/inbox")}>
        Inbox {waiting ? <span class="count">{waiting}</span> : null}
      </Link>
      <Link href="/fleet" aria-current={current(path === "/fleet")}>
        Fleet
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
