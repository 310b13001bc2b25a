import { escapeControlCharacters } from "@tercet/base/browser";
import type { Elicitation } from "@tercet/contracts";
import { FormFields, type FormInput } from "../components/form-fields.tsx";

interface ServerQuestionProps {
  elicitation: Elicitation;
  input: FormInput | undefined;
  isEnabled: boolean;
  onInput(input: FormInput): void;
}

/** Everything in this box comes from the tool server, and is shown as text. */
export function ServerQuestion({ elicitation, input, isEnabled, onInput }: ServerQuestionProps) {
  return (
    <div class="server-question stack tight">
      <p class="quiet">
        From the tool server <b>{escapeControlCharacters(elicitation.server)}</b>. Tercet has not checked it.
      </p>
      <p class="prose">{escapeControlCharacters(elicitation.message)}</p>
      {elicitation.mode === "link" ? (
        <ServerLink url={new URL(elicitation.url)} isEnabled={isEnabled} />
      ) : (
        <form onSubmit={(event) => event.preventDefault()}>
          <fieldset class="stack tight" disabled={!isEnabled}>
            <FormFields schema={elicitation.schema} input={input} onInput={onInput} />
            <p class="quiet">
              What you enter is kept in the run's log, and shown to its models. Enter no password.
            </p>
          </fieldset>
        </form>
      )}
    </div>
  );
}

function ServerLink({ url, isEnabled }: { url: URL; isEnabled: boolean }) {
  return (
    <>
      <p>
        <code>{url.href}</code>
      </p>
      {isEnabled && /^https?:$/.test(url.protocol) && (
        <p>
          <a href={url.href} target="_blank" rel="noopener noreferrer">
            Open the link on <b>{url.host}</b>
          </a>
        </p>
      )}
    </>
  );
}
