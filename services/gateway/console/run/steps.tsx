import type { StepView } from "@tercet/contracts";
import { counted, dollars, exactly, safe } from "@tercet/contracts/wording";
import { useEffect, useRef, useState } from "preact/hooks";
import type { ShownRun } from "../../src/api/runs.ts";
import { Badge, Facts } from "../parts.tsx";
import { navigate } from "../router.tsx";
import { Attempts } from "./attempt.tsx";

interface Listing {
  run: ShownRun;
  /** Batches' items included. */
  steps: StepView[];
  selected: string | null;
  addressOf(stepId?: string): string;
}

const wentWrong = ({ status, history }: StepView) =>
  status === "failed" ||
  status === "escalated" ||
  (status !== "accepted" && history.at(-1)?.verdict?.verdict === "escalate");

/** The step in the address is open, or else the first that went wrong. */
export function StepRows({ batch = null, ...listing }: Listing & { batch?: string | null }) {
  const { steps, selected } = listing;
  const first = selected
    ? steps.find(({ id }) => id === selected)
    : steps.find((step) => step.history.length > 0 && wentWrong(step));
  return (
    <ul class="card list steps">
      {steps
        .filter(({ item_of }) => item_of === batch)
        .map((step) => (
          <StepRow
            key={step.id}
            step={step}
            isWanted={step === first || step.id === first?.item_of}
            {...listing}
          />
        ))}
    </ul>
  );
}

function StepRow({ step, isWanted, ...listing }: Listing & { step: StepView; isWanted: boolean }) {
  const { run, steps, selected, addressOf } = listing;
  const [isOpen, setOpen] = useState(isWanted);
  const button = useRef<HTMLButtonElement>(null);
  const isSelected = step.id === selected;
  useEffect(() => {
    if (isWanted) setOpen(true);
    if (!isSelected || document.activeElement === button.current) return;
    button.current?.focus({ preventScroll: true });
    button.current?.scrollIntoView({ block: "center" });
  }, [isWanted, isSelected]);

  function toggle() {
    setOpen(!isOpen);
    if (!isOpen || isSelected) navigate(addressOf(isOpen ? undefined : step.id), { replace: true });
  }

  const cost = Object.values(step.usage_by_role).reduce((sum, { cost_usd }) => sum + cost_usd, 0);
  return (
    <li>
      <button type="button" class="step-row" ref={button} aria-expanded={isOpen} onClick={toggle}>
        <Badge word={step.status} />
        <span class="what">
          <code>{step.id}</code>{" "}
          <span class="quiet">
            {safe(step.active_task ?? (step.item_of ? exactly(step.item) : step.description))}
          </span>
        </span>
        <span class="quiet tries">{step.attempts > 1 && counted(step.attempts, "attempt")}</span>
        <span class="cost">{cost > 0 && dollars(cost)}</span>
      </button>
      {isOpen && (
        <div class="step-body stack">
          <Facts
            kind="fields"
            of={[
              ["Task", safe(step.description)],
              ["Item", step.item_of && <code>{exactly(step.item)}</code>],
              ["After", step.depends_on.join(", ")],
              ["Specialist", step.specialist !== "default" && step.specialist],
              ["Done when", step.done_when && safe(step.done_when)],
              [
                "Criteria",
                !step.history.some(({ verdict }) => verdict) &&
                  safe(step.criteria.map(({ name }) => name).join("\n")),
              ],
              ["Reason", step.reason && safe(step.reason)],
              ["Accepted by", step.accepted_by === "person" && "a person"],
            ]}
          />
          <Attempts run={run} step={step} />
          {steps.some(({ item_of }) => item_of === step.id) && <StepRows {...listing} batch={step.id} />}
        </div>
      )}
    </li>
  );
}
