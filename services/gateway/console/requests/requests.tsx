import type { InboxItem } from "@tercet/contracts";
import { counted, excerpt, isGatedCall, safe } from "@tercet/contracts/wording";
import { useState } from "preact/hooks";
import type { GivenChoice, Outcome } from "../../src/api/commands.ts";
import { ApiError, post, useRights } from "../api.ts";
import { useAction } from "../hooks.ts";
import { Notice } from "../parts.tsx";
import { Link } from "../router.tsx";
import { RequestCard } from "./card.tsx";
import { type Slot, useDesk } from "./desk.ts";

const GOAL_EXCERPT = 200;

interface RequestsProps {
  items: InboxItem[];
  /** For one run's requests. Without it, each run's have a heading of their own. */
  title?: string;
  onAnswered(): void;
}

export function Requests({ items, title, onAnswered }: RequestsProps) {
  const { mayAnswer } = useRights();
  const { slots, write, clearClosed } = useDesk(items);
  const [ticked, setTicked] = useState(new Set<string>());
  const bulk = useAction();

  const offersBulk = mayAnswer && slots.filter(({ request }) => isGatedCall(request)).length > 1;
  // One that is being edited is left out, or it would be approved as it was.
  const tickable = slots.filter(({ request, isOpen, draft }) => isOpen && isGatedCall(request) && !draft);
  const chosen = tickable.filter(({ key }) => ticked.has(key));
  const closed = slots.filter(({ isOpen }) => !isOpen);

  async function answer({ key, request: { run_id, id }, note }: Slot, given: GivenChoice): Promise<void> {
    const body = { ...given, text: note || undefined };
    const { outcome } = await post<Outcome>(`/runs/${run_id}/requests/${id}/answer`, body).finally(
      onAnswered,
    );
    write(key, {
      answered: `You chose ${given.choice}${outcome === "queued" ? ", which waits for an orchestrator" : ""}`,
    });
  }

  /** Exactly those that were ticked, and none that has come since. */
  async function answerChosen(choice: "approve" | "deny"): Promise<void> {
    const failures: string[] = [];
    for (const slot of chosen) {
      try {
        await answer(slot, { choice });
      } catch (error) {
        failures.push(
          `${slot.request.run_id} ${slot.request.id}: ${error instanceof Error ? error.message : error}`,
        );
        if (!(error instanceof ApiError && error.status === 409)) break;
      }
    }
    if (failures.length > 0) throw new Error(failures.join("\n"));
  }

  function tick(some: Slot[], isOn: boolean) {
    const keys = some.map(({ key }) => key);
    setTicked(
      (known) => new Set(isOn ? [...known, ...keys] : [...known].filter((key) => !keys.includes(key))),
    );
  }

  function cardOf(slot: Slot) {
    const isTicked = chosen.includes(slot);
    const box = {
      checked: isTicked,
      disabled: !tickable.includes(slot),
      onChange: () => tick([slot], !isTicked),
    };
    return (
      <RequestCard
        key={slot.key}
        slot={slot}
        box={offersBulk && isGatedCall(slot.request) ? box : undefined}
        write={(work) => write(slot.key, work)}
        answer={(given) => answer(slot, given)}
      />
    );
  }

  const hasAll = chosen.length > 0 && chosen.length === tickable.length;
  const bulkButton = (choice: "approve" | "deny") => ({
    "aria-disabled": bulk.isBusy || chosen.length === 0,
    onClick: () => bulk.run(() => answerChosen(choice)),
  });
  return (
    <div class="requests" hidden={slots.length === 0 && !bulk.error}>
      {title && <h2>{title}</h2>}
      <Notice tone="idle">{!mayAnswer && "Your token may not answer requests."}</Notice>
      <div class="toolbar stack tight">
        <Notice tone="bad">{bulk.error}</Notice>
        {offersBulk && closed.length < slots.length && (
          <div class="card row spread">
            <label class="check">
              <input
                type="checkbox"
                checked={hasAll}
                indeterminate={chosen.length > 0 && !hasAll}
                onChange={() => tick(tickable, !hasAll)}
              />
              All {counted(tickable.length, "call")}
            </label>
            <div class="row">
              <button type="button" class="primary" {...bulkButton("approve")}>
                Approve {chosen.length}
              </button>
              <button type="button" {...bulkButton("deny")}>
                Deny {chosen.length}
              </button>
            </div>
          </div>
        )}
      </div>
      {byRun(slots).map(({ first: { key, request }, all }) => (
        <section key={key} class="stack tight">
          {!title && (
            <h2 class="of-run">
              <Link href={`/runs/${request.run_id}`}>{safe(excerpt(request.goal, GOAL_EXCERPT))}</Link>{" "}
              <code class="quiet">{request.run_id}</code>
            </h2>
          )}
          <ul class="card list">{all.map(cardOf)}</ul>
        </section>
      ))}
      {closed.length > 0 && (
        <button type="button" class="plain" onClick={clearClosed}>
          Clear {counted(closed.length, "closed request")}
        </button>
      )}
    </div>
  );
}

function byRun(slots: Slot[]): { first: Slot; all: Slot[] }[] {
  const groups: { first: Slot; all: Slot[] }[] = [];
  for (const slot of slots) {
    const last = groups.at(-1);
    if (last?.first.request.run_id === slot.request.run_id) last.all.push(slot);
    else groups.push({ first: slot, all: [slot] });
  }
  return groups;
}
