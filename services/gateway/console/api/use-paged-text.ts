import { useState } from "preact/hooks";
import type { TextPage } from "../../src/api/schemas.ts";
import { type Query, withQuery } from "../router.tsx";
import { getFromApi } from "./fetch.ts";
import { type Action, useAction } from "./use-action.ts";

/** A route that gives a long text in pages. */
export interface TextSource {
  path: string;
  query: Query;
}

export interface PagedText extends Action {
  /** All the pages so far, as one. */
  loaded?: TextPage;
  loadMore(): Promise<void>;
}

export function usePagedText({ path, query }: TextSource): PagedText {
  const [loaded, setLoaded] = useState<TextPage>();
  const action = useAction();
  async function loadPage() {
    const page = await getFromApi<TextPage>(withQuery(path, { ...query, offset: loaded?.next_offset }));
    setLoaded({ ...page, text: (loaded?.text ?? "") + page.text });
  }
  return { ...action, loaded, loadMore: () => action.run(loadPage) };
}
