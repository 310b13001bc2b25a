import type { StepView } from "@tercet/contracts";
import { safe } from "@tercet/contracts/wording";
import type { ShownRun } from "../../src/api/runs.ts";
import { Empty, Facts, Notice } from "../parts.tsx";
import { Link, withQuery } from "../router.tsx";
import { Graph } from "./graph.tsx";
import { StepRows } from "./steps.tsx";

export function PlanSection({ run, address }: { run: ShownRun; address: URL }) {
  const asked = Number(address.searchParams.get("plan"));
  const revision = run.revisions[asked - 1] ? asked : run.revision;
  // The latest plan has no number in the address, so that a page that shows it moves on with the run.
  const addressOf = (plan: number, step?: string) =>
    withQuery(address.pathname, { plan: plan === run.revision ? null : plan, step });
  const steps = stepsOf(run, revision);
  const because = run.revisions[revision - 1]?.because ?? [];
  const selected = address.searchParams.get("step");
  return (
    <section aria-labelledby="plan" class="stack">
      <div class="row spread">
        <h2 id="plan">Plan</h2>
        {run.revision > 1 && (
          <nav class="tabs" aria-label="Revisions">
            {run.revisions.map((_, index) => (
              <Link
                key={addressOf(index + 1)}
                href={addressOf(index + 1)}
                aria-current={index + 1 === revision}
              >
                {index === 0 ? "First plan" : `Revision ${index + 1}`}
              </Link>
            ))}
          </nav>
        )}
      </div>
      <Notice tone="idle">
        {because.length > 0 &&
          because
            .map(({ step_id, reason }) => `Revised${step_id ? ` after ${step_id}` : ""}: ${reason}`)
            .join("\n")}
      </Notice>
      {steps.length === 0 ? (
        <Empty>{run.ended_at ? "The run ended with no plan." : "There is no plan yet."}</Empty>
      ) : (
        <>
          <Graph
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
      {run.spec && (
        <details>
          <summary>Scope, constraints and acceptance</summary>
          <Facts
            kind="fields"
            of={[
              ["Scope", safe(run.spec.scope)],
              ["Constraints", safe(run.spec.constraints.join("\n"))],
              ["Acceptance", safe(run.spec.acceptance.join("\n"))],
            ]}
          />
        </details>
      )}
    </section>
  );
}

/** Those that a revision brought, and the finished ones that it kept. */
function stepsOf({ steps, replaced_steps }: ShownRun, revision: number): StepView[] {
  return [
    ...steps.filter((step) => step.revision <= revision),
    ...replaced_steps.filter((step) => step.revision === revision),
  ];
}
