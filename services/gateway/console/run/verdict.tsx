import { escapeControlCharacters, toVisibleJson } from "@tercet/base/browser";
import type { FinalReview, Verdict } from "@tercet/contracts";
import { describeWhatForcedVerdict } from "@tercet/run/wording";
import { Badge } from "../components/badge.tsx";
import { HarmNotice } from "../components/notices.tsx";

const JUDGE_NAMES = { checks: "mechanical checks", model: "the critic's model", person: "a person" };

export function VerdictSummary({ title, of: judgement }: { title: string; of: Verdict | FinalReview }) {
  const { verdict, reason, judged_by, harm, criteria_results } = judgement;
  const forced = describeWhatForcedVerdict(judgement);
  return (
    <div class="stack tight">
      <div class="row">
        <b>{title}</b>
        <Badge word={verdict} />
        <span class="quiet">
          by {JUDGE_NAMES[judged_by]}
          {forced && ` (${forced})`}
        </span>
      </div>
      <HarmNotice harm={harm} />
      <p class="prose">{escapeControlCharacters(reason)}</p>
      <CriteriaTable results={criteria_results} />
    </div>
  );
}

export function CriteriaTable({ results }: { results: Verdict["criteria_results"] }) {
  if (results.length === 0) return null;
  return (
    <table class="criteria">
      <thead>
        <tr>
          <th>Criterion</th>
          <th>Expected</th>
          <th>Actual</th>
        </tr>
      </thead>
      <tbody>
        {results.map(({ name, passed, expected, actual = passed ? "As expected" : "", score }, index) => (
          <tr key={index}>
            <td>
              <span
                class={`mark ${passed ? "good" : "bad"}`}
                role="img"
                aria-label={passed ? "passed" : "failed"}
              >
                {passed ? "✓" : "✗"}
              </span>
              {escapeControlCharacters(name)}
            </td>
            <td data-label="Expected">
              {expected === undefined
                ? ""
                : typeof expected === "string"
                  ? escapeControlCharacters(expected)
                  : toVisibleJson(expected)}
            </td>
            <td data-label="Actual">
              {score !== undefined && `${score}/10 `}
              {escapeControlCharacters(actual)}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
