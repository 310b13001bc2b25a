import { escapeControlCharacters } from "@tercet/base/browser";
import { useState } from "preact/hooks";
import type { RunDetails } from "../../src/api/schemas.ts";
import { useCommand } from "../api/commands.ts";
import { useRights } from "../api/rights.ts";
import { CommandStatus } from "../components/notices.tsx";

/** Shows whether a person found a verdict right, and lets one say so. */
export function VerdictLabel({ run, attemptId }: { run: RunDetails; attemptId: string }) {
  const { mayAnswer } = useRights();
  const command = useCommand(run.run_id);
  const [note, setNote] = useState("");
  const given = run.labels.find(({ attempt_id }) => attempt_id === attemptId);
  const send = (label: "right" | "wrong") =>
    command.run(async () => {
      await command.send("label", { attempt_id: attemptId, label, text: note.trim() || undefined });
      setNote("");
    });
  return (
    <>
      {given && (
        <p class="quiet prose" role="status">
          {escapeControlCharacters(
            `${given.principal} found this verdict ${given.label}. ${given.text ?? ""}`,
          )}
        </p>
      )}
      {mayAnswer && (
        <details>
          <summary>Label this verdict</summary>
          <div class="stack tight">
            <label>
              Why (optional)
              <input value={note} onInput={({ currentTarget }) => setNote(currentTarget.value)} />
            </label>
            <div class="row">
              <button type="button" aria-disabled={command.isBusy} onClick={() => send("right")}>
                It was right
              </button>
              <button type="button" aria-disabled={command.isBusy} onClick={() => send("wrong")}>
                It was wrong
              </button>
              <span class="quiet">
                A label counts in the quality figures, and changes nothing in the run.
              </span>
            </div>
            <CommandStatus of={command} subject="The label" />
          </div>
        </details>
      )}
    </>
  );
}
