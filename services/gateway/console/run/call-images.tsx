import { escapeControlCharacters } from "@tercet/base/browser";
import { useEffect, useRef, useState } from "preact/hooks";
import type { AttemptWork } from "../../src/api/schemas.ts";
import { fetchFromApi, messageOf } from "../api/fetch.ts";
import { Notice } from "../components/notices.tsx";
import { withQuery } from "../router.tsx";

/** The images of an attempt's calls, such as screenshots. */
export function CallImages({ calls, attemptPath }: { calls: AttemptWork["calls"]; attemptPath: string }) {
  const images = calls.flatMap(({ call_id, result }, callIndex) =>
    Array.from({ length: result?.images ?? 0 }, (_, index) => ({
      path: withQuery(`${attemptPath}/image`, { call_id, number: index + 1 }),
      caption: escapeControlCharacters(`Call ${callIndex + 1}: ${result?.text.split("\n", 1)[0]}`),
    })),
  );
  if (images.length === 0) return null;
  return (
    <div>
      <h4>Images</h4>
      <div class="images">
        {images.map((image) => (
          <CallImage key={image.path} {...image} />
        ))}
      </div>
    </div>
  );
}

/** An img element cannot send the token, so the image is fetched, once it comes into view. */
function CallImage({ path, caption }: { path: string; caption: string }) {
  const figure = useRef<HTMLElement>(null);
  const [{ url, error }, setLoaded] = useState<{ url?: string; error?: string }>({});
  const [isLarge, setIsLarge] = useState(false);
  useEffect(() => {
    let loading: Promise<string | undefined> | undefined;
    const load = () =>
      fetchFromApi(path)
        .then(async (response) => {
          const url = URL.createObjectURL(await response.blob());
          setLoaded({ url });
          return url;
        })
        .catch((error: unknown) => void setLoaded({ error: messageOf(error) }));
    const observer = new IntersectionObserver((entries) => {
      if (entries.some(({ isIntersecting }) => isIntersecting)) loading ??= load();
    });
    if (figure.current) observer.observe(figure.current);
    return () => {
      observer.disconnect();
      void loading?.then((url) => url && URL.revokeObjectURL(url));
    };
  }, [path]);
  return (
    <figure ref={figure} class={isLarge ? "large" : undefined}>
      {url && (
        <button type="button" aria-pressed={isLarge} title="Enlarge" onClick={() => setIsLarge(!isLarge)}>
          <img src={url} alt={caption} />
        </button>
      )}
      <Notice tone="warn">{error}</Notice>
      <figcaption class="quiet">{caption}</figcaption>
    </figure>
  );
}
