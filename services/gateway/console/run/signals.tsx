import { useRef } from "preact/hooks";
import type { RunDetails } from "../../src/api/schemas.ts";
import { useCommand } from "../api/commands.ts";
import { useRights } from "../api/rights.ts";
import { CommandStatus } from "../components/notices.tsx";
import { parseTypedJson } from "../requests/arguments-draft.ts";
import { useDraft } from "../state/use-draft.ts";

/** A form for the signals that a step waits for now, or will. */
export function SignalForm({ run: { run_id, ended_at, steps, waits, kept_signals } }: { run: RunDetails }) {
  const { maySubmit } = useRights();
  const command = useCommand(run_id);
  const [draft, setDraft] = useDraft(`signal ${run_id}`, { name: "", data: "" });
  const expected = steps.flatMap(({ wait, status }) =>
    status === "pending" && wait?.signal ? [wait.signal] : [],
  );
  const names = [...new Set([...waits.flatMap(({ signal }) => signal ?? []), ...expected])];
  // The name never changes by itself, or what was meant for one signal would be sent as the next.
  const firstName = useRef<string>(undefined);
  firstName.current ??= names[0];
  const name = names.find((one) => one === (draft.name || firstName.current)) ?? "";
  if (!maySubmit || ended_at || names.length === 0)
    return <CommandStatus of={command} subject="The signal" />;

  async function send() {
    const data = draft.data.trim() ? parseTypedJson(draft.data, "The data") : undefined;
    await command.send(
      "signal",
      { name, data },
      { whenStored: () => setDraft(undefined), ifRefused: () => setDraft(draft) },
    );
  }
  const isKept = kept_signals.some((signal) => signal.name === name);
  return (
    <form
      class="card stack"
      aria-label="Signal"
      onSubmit={(event) => {
        event.preventDefault();
        void command.run(send);
      }}
    >
      <label>
        Signal to send
        <select
          required
          value={name}
          onInput={({ currentTarget }) => setDraft({ ...draft, name: currentTarget.value })}
        >
          {name === "" && <option value="">Choose one</option>}
          {names.map((one) => (
            <option key={one}>{one}</option>
          ))}
        </select>
      </label>
      <label>
        Its data, as JSON (optional)
        <textarea
          class="code growing"
          rows={1}
          spellcheck={false}
          readOnly={command.isBusy}
          value={draft.data}
          onInput={({ currentTarget }) => setDraft({ name: draft.name || name, data: currentTarget.value })}
        />
      </label>
      <div class="row spread">
        <span class="quiet">
          {isKept
            ? "One such signal has come already, and is kept for its step."
            : "The data becomes the output of the step that waits."}
        </span>
        <button type="submit" aria-disabled={command.isBusy}>
          Send signal
        </button>
      </div>
      <CommandStatus of={command} subject="The signal" />
    </form>
  );
}
