import { escapeControlCharacters } from "@tercet/base/browser";
import type { RunDetails } from "../../src/api/schemas.ts";
import { useCommand } from "../api/commands.ts";
import { useRights } from "../api/rights.ts";
import { Badge } from "../components/badge.tsx";
import { CommandStatus } from "../components/notices.tsx";
import { Time } from "../components/values.tsx";
import { useDraft } from "../state/use-draft.ts";

/** What the run has been told, and a form for telling it more. */
export function Messages({ run }: { run: RunDetails }) {
  const { maySubmit } = useRights();
  if (run.messages.length === 0 && !maySubmit) return null;
  return (
    <section aria-labelledby="messages" class="stack">
      <h2 id="messages">Messages</h2>
      <ol class="card list activity" hidden={run.messages.length === 0}>
        {run.messages.map(({ id, principal, text, sent_at, is_read }) => (
          <li key={id}>
            <Time at={sent_at} clock />
            <Badge word={is_read ? "read" : "unread"} />
            <span class="prose">{escapeControlCharacters(`${principal}: ${text}`)}</span>
          </li>
        ))}
      </ol>
      {maySubmit && <MessageForm run={run} />}
    </section>
  );
}

function MessageForm({ run: { run_id, ended_at } }: { run: RunDetails }) {
  const [text, setText] = useDraft(`message ${run_id}`, "");
  const tellAction = useCommand(run_id);
  const send = () =>
    tellAction.send(
      "tell",
      { text },
      { whenStored: () => setText(undefined), ifRefused: () => setText(text) },
    );
  return (
    <form
      class="card stack"
      onSubmit={(event) => {
        event.preventDefault();
        void tellAction.run(send);
      }}
    >
      <label>
        {ended_at ? "Follow this run up" : "Tell this run something"}
        <textarea
          rows={2}
          required
          readOnly={tellAction.isBusy}
          value={text}
          onInput={({ currentTarget }) => setText(currentTarget.value)}
        />
      </label>
      <div class="row spread">
        <span class="quiet">
          {ended_at
            ? "The message goes to a run that continues this one's work."
            : "No step or write starts until the message has been read."}
        </span>
        <button type="submit" aria-disabled={tellAction.isBusy}>
          Send message
        </button>
      </div>
      <CommandStatus of={tellAction} subject="The message" />
    </form>
  );
}
