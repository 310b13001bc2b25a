import { Link, withQuery } from "../router.tsx";

export function Pager({ address, next }: { address: URL; next: number | null }) {
  const addressOfPage = (cursor: number | null) =>
    withQuery(address.pathname, { ...Object.fromEntries(address.searchParams), cursor });
  return (
    <p class="row">
      {address.searchParams.has("cursor") && (
        <Link class="button" href={addressOfPage(null)}>
          First page
        </Link>
      )}
      {next !== null && (
        <Link class="button" href={addressOfPage(next)}>
          Next page
        </Link>
      )}
    </p>
  );
}
