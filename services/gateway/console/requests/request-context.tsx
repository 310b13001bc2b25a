import { escapeControlCharacters, type Json, toVisibleJson } from "@tercet/base/browser";
import type { Criterion, InboxItem, Plan } from "@tercet/contracts";
import { isGatedCall, outlineOf } from "@tercet/run/wording";
import { JsonValue } from "../components/long-text.tsx";
import { Notice } from "../components/notices.tsx";
import { FactList, Time } from "../components/values.tsx";
import { Link, withQuery } from "../router.tsx";
import { stepTermsOf } from "../run/step-terms.ts";
import { CriteriaTable } from "../run/verdict.tsx";

/** Offers the whole of a value whose outline leaves something out. */
function Item({ of: item }: { of: Json }) {
  const outline = outlineOf(item);
  if (outline === toVisibleJson(item)) return <code>{outline}</code>;
  return (
    <details>
      <summary>
        <code>{outline}</code>
      </summary>
      <JsonValue of={item} />
    </details>
  );
}

/** Shows everything that a person needs in order to answer a request, other than the call itself. */
export function RequestContext({ request }: { request: InboxItem }) {
  const { cause, message, step, item, attempts = [], plan, expires_at, earlier_writes = [] } = request;
  const { input, evidence = [] } = request;
  const stepFacts = (
    <FactList
      kind="fields"
      of={[
        ["Step", step && escapeControlCharacters(step.description)],
        ["Done when", attempts.length > 0 && step?.done_when && escapeControlCharacters(step.done_when)],
        [
          "Goal's input",
          input && (
            <>
              <code>{input}</code>{" "}
              {/…|\(a list of /.test(input) && (
                <Link href={`/runs/${request.run_id}`}>All of it is on the run's page</Link>
              )}
            </>
          ),
        ],
        ["Item", item !== undefined && <Item of={item} />],
        [
          "Evidence",
          evidence.length > 0 && (
            <ul class="evidence">
              {evidence.map((line, index) => (
                <li key={index}>{escapeControlCharacters(line)}</li>
              ))}
            </ul>
          ),
        ],
        [
          "Earlier write",
          earlier_writes.length > 0 &&
            earlier_writes.map(({ run_id, step_id }, index) => (
              <div key={index}>
                <Link href={withQuery(`/runs/${run_id}`, { step: step_id })}>
                  {step_id} of {run_id}
                </Link>
              </div>
            )),
        ],
        ["Rule", isGatedCall(request) && escapeControlCharacters(message)],
      ]}
    />
  );
  return (
    <>
      {expires_at && (
        <p class="quiet">
          Expires <Time at={expires_at} />
        </p>
      )}
      {!isGatedCall(request) &&
        (cause === "harm" ? (
          <Notice tone="bad">{message}</Notice>
        ) : (
          <p class="prose">{escapeControlCharacters(message)}</p>
        ))}
      <div class="context">{stepFacts}</div>
      {attempts.map(
        ({ step_id, number, evidence, output, error, reason, stopped_writes, failed_criteria }, index) => (
          <details key={`${step_id} ${number}`} open={index === attempts.length - 1}>
            <summary>
              Attempt {number} at {step_id}
            </summary>
            <FactList
              kind="fields"
              of={[
                ["Evidence", escapeControlCharacters(evidence.join("\n"))],
                ["Stopped writes", escapeControlCharacters(stopped_writes.join("\n"))],
                ["Output", output && <JsonValue of={output} />],
                ["Error", error && escapeControlCharacters(error)],
                ["Critic", reason && escapeControlCharacters(reason)],
              ]}
            />
            <CriteriaTable results={failed_criteria} />
          </details>
        ),
      )}
      {plan && <ProposedPlan plan={plan} />}
    </>
  );
}

const commandsIn = (criteria: Criterion[]) =>
  criteria.flatMap((criterion) => (criterion.type === "command" ? [criterion.expected] : []));

function ProposedPlan({ plan: { spec, steps } }: { plan: Plan }) {
  return (
    <>
      {spec && (
        <FactList
          kind="fields"
          of={[
            ["Scope", escapeControlCharacters(spec.scope)],
            ["Constraints", escapeControlCharacters(spec.constraints.join("\n"))],
          ]}
        />
      )}
      <ol class="proposal">
        {steps.map(
          ({
            id,
            description,
            depends_on = [],
            specialist,
            for_each,
            call,
            done_when,
            criteria,
            ...terms
          }) => (
            <li key={id}>
              <p class="prose">
                <code>
                  <b>{id}</b>
                </code>{" "}
                {escapeControlCharacters(description)}
              </p>
              <FactList
                kind="fields"
                of={[
                  ["After", depends_on.join(", ")],
                  ["By", specialist],
                  ["For each of", for_each && escapeControlCharacters(for_each)],
                  [
                    "Calls",
                    call && (
                      <code>
                        {escapeControlCharacters(call.tool)} {toVisibleJson(call.arguments ?? {})}
                      </code>
                    ),
                  ],
                  ...stepTermsOf(terms),
                  ["Must pass", escapeControlCharacters(commandsIn(criteria).join("\n"))],
                  ["Done when", done_when && escapeControlCharacters(done_when)],
                ]}
              />
            </li>
          ),
        )}
      </ol>
    </>
  );
}
