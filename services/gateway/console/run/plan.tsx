import { escapeControlCharacters, toVisibleJson } from "@tercet/base/browser";
import type { Criterion, Escalation, StepView } from "@tercet/contracts";
import { plansTheRest } from "@tercet/run/wording";
import type { RunDetails } from "../../src/api/schemas.ts";
import { EmptyState, Notice } from "../components/notices.tsx";
import { FactList } from "../components/values.tsx";
import { Link, withQuery } from "../router.tsx";
import { PlanGraph } from "./graph.tsx";
import { StepRows } from "./steps.tsx";

export function PlanSection({ run, address }: { run: RunDetails; address: URL }) {
  const revisionInAddress = Number(address.searchParams.get("plan"));
  const revision = run.revisions[revisionInAddress - 1] ? revisionInAddress : run.revision;
  // The address of the latest plan has no revision number, so that the page follows the run to its next revision.
  const addressOf = (plan: number, step?: string) =>
    withQuery(address.pathname, { plan: plan === run.revision ? null : plan, step });
  const steps = stepsOfRevision(run, revision);
  const revisionReasons = run.revisions[revision - 1]?.because ?? [];
  const selected = address.searchParams.get("step");
  return (
    <section aria-labelledby="plan" class="stack">
      <div class="row spread">
        <h2 id="plan">Plan</h2>
        {run.revision > 1 && (
          <nav class="tabs" aria-label="Revisions">
            {run.revisions.map(({ because }, index) => (
              <Link
                key={addressOf(index + 1)}
                href={addressOf(index + 1)}
                aria-current={index + 1 === revision}
              >
                {nameOfPlan(index + 1, because)}
              </Link>
            ))}
          </nav>
        )}
      </div>
      <Notice tone="idle">{revisionReasons.map(describeWhyPlanned).join("\n")}</Notice>
      {steps.length === 0 ? (
        <EmptyState>{run.ended_at ? "The run ended with no plan." : "There is no plan yet."}</EmptyState>
      ) : (
        <>
          <PlanGraph
            steps={steps}
            revision={revision}
            selected={selected}
            addressOf={(id) => addressOf(revision, id)}
          />
          <StepRows
            key={revision}
            run={run}
            steps={steps}
            selected={selected}
            addressOf={(id) => addressOf(revision, id)}
          />
        </>
      )}
      <FinalChecks checks={run.checks} />
      {run.spec && (
        <details>
          <summary>Scope, constraints and acceptance</summary>
          <FactList
            kind="fields"
            of={[
              ["Scope", escapeControlCharacters(run.spec.scope)],
              ["Constraints", escapeControlCharacters(run.spec.constraints.join("\n"))],
              ["Acceptance", escapeControlCharacters(run.spec.acceptance.join("\n"))],
            ]}
          />
        </details>
      )}
    </section>
  );
}

function FinalChecks({ checks }: { checks: Criterion[] }) {
  if (checks.length === 0) return null;
  return (
    <section class="card stack tight" aria-labelledby="checks">
      <h3 id="checks">Checks that the finished work must pass</h3>
      <FactList
        kind="fields"
        of={checks.map((check) => [
          escapeControlCharacters(check.name),
          <code key={check.name}>
            {check.type} {"expected" in check && toVisibleJson(check.expected)}
          </code>,
        ])}
      />
    </section>
  );
}

/** A plan that follows a step with `then_plan` is no revision, because nothing went wrong. */
function nameOfPlan(number: number, because: Escalation[]): string {
  if (number === 1) return "First plan";
  return `${plansTheRest(because) ? "Continuation" : "Revision"} ${number}`;
}

function describeWhyPlanned({ step_id, reason, then_plan }: Escalation): string {
  return then_plan ? reason : `Revised${step_id ? ` after ${step_id}` : ""}: ${reason}`;
}

/** Returns the steps that a revision added, and the finished steps that it kept from earlier revisions. */
function stepsOfRevision({ steps, replaced_steps }: RunDetails, revision: number): StepView[] {
  return [
    ...steps.filter((step) => step.revision <= revision),
    ...replaced_steps.filter((step) => step.revision === revision),
  ];
}
