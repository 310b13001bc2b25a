import { countWithNoun, escapeControlCharacters, formatDollars, toVisibleJson } from "@tercet/base/browser";
import type { Attempt, StepView } from "@tercet/contracts";
import { useEffect, useRef, useState } from "preact/hooks";
import type { RunDetails } from "../../src/api/schemas.ts";
import { Badge } from "../components/badge.tsx";
import { FactList } from "../components/values.tsx";
import { navigate, scrollToRestore } from "../router.tsx";
import { AttemptList } from "./attempt.tsx";
import { describeWorkOnStep } from "./current-work.ts";
import { stepTermsOf } from "./step-terms.ts";

interface StepListProps {
  run: RunDetails;
  /** These include the items of batches. */
  steps: StepView[];
  selected: string | null;
  addressOf(stepId?: string): string;
}

/** Back finds the same rows open, so that the page is as long as it was. */
const openRows = new Set<string>();

const wasEscalated = (attempt: Attempt | undefined) =>
  (attempt?.verdict ?? attempt?.write_checks?.at(-1))?.verdict === "escalate";

const wentWrong = ({ status, history }: StepView) =>
  status === "failed" || status === "escalated" || (status !== "accepted" && wasEscalated(history.at(-1)));

/** Opens the step that the address names, or else the first step that went wrong. */
export function StepRows({ batch = null, ...listProps }: StepListProps & { batch?: string | null }) {
  const { steps, selected } = listProps;
  const stepToOpen = selected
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
            isWanted={step === stepToOpen || step.id === stepToOpen?.item_of}
            {...listProps}
          />
        ))}
    </ul>
  );
}

function StepRow({
  step,
  isWanted: shouldOpen,
  ...listProps
}: StepListProps & { step: StepView; isWanted: boolean }) {
  const { run, steps, selected, addressOf } = listProps;
  const rowKey = `${run.run_id} ${step.revision} ${step.id}`;
  const [isOpen, setOpen] = useState(() =>
    scrollToRestore() === undefined ? shouldOpen : openRows.has(rowKey),
  );
  useEffect(() => void (isOpen ? openRows.add(rowKey) : openRows.delete(rowKey)), [isOpen, rowKey]);
  const button = useRef<HTMLButtonElement>(null);
  const isSelected = step.id === selected;
  useEffect(() => {
    if (shouldOpen) setOpen(true);
    if (!isSelected || document.activeElement === button.current) return;
    button.current?.focus({ preventScroll: true });
    if (scrollToRestore() === undefined) button.current?.scrollIntoView({ block: "center" });
  }, [shouldOpen, isSelected]);

  function toggle() {
    setOpen(!isOpen);
    if (!isOpen || isSelected) navigate(addressOf(isOpen ? undefined : step.id), { replace: true });
  }

  const currentWork = describeWorkOnStep(run, step);
  const cost = Object.values(step.usage_by_role).reduce((sum, { cost_usd }) => sum + cost_usd, 0);
  return (
    <li>
      <button type="button" class="step-row" ref={button} aria-expanded={isOpen} onClick={toggle}>
        <Badge word={step.status} />
        <span class="what">
          <code>{step.id}</code>{" "}
          <span class="quiet">
            {escapeControlCharacters(
              currentWork ?? (step.item_of ? toVisibleJson(step.item) : step.description),
            )}
          </span>
        </span>
        <span class="quiet tries">{step.attempts > 1 && countWithNoun(step.attempts, "attempt")}</span>
        <span class="cost">{cost > 0 && formatDollars(cost)}</span>
      </button>
      {isOpen && (
        <div class="step-body stack">
          <FactList
            kind="fields"
            of={[
              ["Task", escapeControlCharacters(step.description)],
              ["Item", step.item_of && <code>{toVisibleJson(step.item)}</code>],
              ["After", step.depends_on.join(", ")],
              ["Specialist", step.specialist !== "default" && step.specialist],
              ...stepTermsOf(step),
              ["Done when", step.done_when && escapeControlCharacters(step.done_when)],
              [
                "Criteria",
                !step.history.some(({ verdict }) => verdict) &&
                  escapeControlCharacters(step.criteria.map(({ name }) => name).join("\n")),
              ],
              ["Reason", step.reason && escapeControlCharacters(step.reason)],
              ["Accepted by", step.accepted_by === "person" && "a person"],
            ]}
          />
          <AttemptList run={run} step={step} />
          {steps.some(({ item_of }) => item_of === step.id) && <StepRows {...listProps} batch={step.id} />}
        </div>
      )}
    </li>
  );
}
