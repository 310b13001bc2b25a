import { escapeControlCharacters, toVisibleJson } from "@tercet/base/browser";
import type { WriteCheck } from "@tercet/contracts";
import { Badge } from "../components/badge.tsx";
import { JsonValue } from "../components/long-text.tsx";
import { HarmNotice } from "../components/notices.tsx";

const OUTCOMES: Record<WriteCheck["verdict"], string> = {
  accept: "The critic allowed this.",
  retry: "Not made. The executor was told why.",
  escalate: "Not made. The step cannot go on as it is written.",
};

/** Shows what the critic said of an attempt's writes before they were made. */
export function WriteCheckList({ checks }: { checks: WriteCheck[] }) {
  if (checks.length === 0) return null;
  return (
    <div class="stack tight">
      <h4>Write checks</h4>
      {checks.map((check) => (
        <WriteCheckCard key={check.number} check={check} />
      ))}
    </div>
  );
}

function WriteCheckCard({
  check: { number, verdict, reason, harm, calls, summaries },
}: {
  check: WriteCheck;
}) {
  const isAccepted = verdict === "accept";
  return (
    <section
      class={`write-check stack tight ${isAccepted ? "good" : "warn"}`}
      aria-label={`Write check ${number}`}
    >
      <div class="row">
        <Badge word={isAccepted ? "checked" : "stopped"} />
        <span class="quiet">{OUTCOMES[verdict]}</span>
      </div>
      {calls.map(({ tool, arguments: args }, index) => (
        <div key={index}>
          <details class="call">
            <summary>
              <code class="what">
                <b>{escapeControlCharacters(tool)}</b> {toVisibleJson(args)}
              </code>
            </summary>
            <JsonValue of={args} />
          </details>
          {isAccepted && <p class="prose">{escapeControlCharacters(summaries[index] ?? "")}</p>}
        </div>
      ))}
      {!isAccepted && <p class="prose">{escapeControlCharacters(reason)}</p>}
      <HarmNotice harm={harm} />
    </section>
  );
}
