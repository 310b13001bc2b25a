import { type JsonObject, toVisibleJson } from "@tercet/base/browser";
import { useEffect, useRef } from "preact/hooks";
import { useAction } from "../api/use-action.ts";
import { ActionError } from "../components/notices.tsx";
import { FactList } from "../components/values.tsx";
import { type ArgumentsDraft, editableTextOf, isNumber, isPlainText, parseDraft } from "./arguments-draft.ts";

const escapeName = (name: string) => toVisibleJson(name).slice(1, -1);

/** The arguments are never shortened, because they are exactly what the person approves. */
export function ArgumentList({ of: args }: { of: JsonObject }) {
  return (
    <FactList
      kind="fields"
      of={Object.entries(args).map(([name, value]) => [
        escapeName(name),
        <code key={name}>{toVisibleJson(value)}</code>,
      ])}
    />
  );
}

export function ArgumentsEditor({
  original,
  draft,
  onChange,
}: {
  original: JsonObject;
  draft: ArgumentsDraft;
  onChange(draft: ArgumentsDraft): void;
}) {
  const convertAction = useAction();
  const editor = useRef<HTMLDivElement>(null);
  const isJson = "json" in draft;
  useEffect(() => {
    // An editor that comes back with its page, or with a request that is raised again, must not take the focus.
    const { activeElement, body } = document;
    const card = editor.current?.closest("article");
    if (card?.contains(activeElement) || (isJson && activeElement === body))
      editor.current?.querySelector<HTMLElement>("input, textarea")?.focus();
  }, [isJson]);
  if ("json" in draft) {
    return (
      <div ref={editor}>
        <label>
          Arguments, as JSON
          <textarea
            class="code"
            rows={8}
            spellcheck={false}
            value={draft.json}
            onInput={({ currentTarget }) => onChange({ json: currentTarget.value })}
          />
        </label>
      </div>
    );
  }
  return (
    <div class="stack tight" ref={editor}>
      {Object.entries(original).map(([name, value]) => {
        const fieldProps = {
          class: "code",
          value: draft.fields.get(name) ?? editableTextOf(value),
          onInput: ({ currentTarget }: { currentTarget: { value: string } }) =>
            onChange({ fields: new Map(draft.fields).set(name, currentTarget.value) }),
        };
        const isShort = !/\n|.{60}/.test(editableTextOf(value));
        return (
          // biome-ignore lint/a11y/noLabelWithoutControl: both branches below render a control.
          <label key={name}>
            {escapeName(name)}
            {!isPlainText(value) && !isNumber(value) && ", as JSON"}
            {isShort ? (
              <input
                {...fieldProps}
                type="text"
                inputMode={isNumber(value) ? "decimal" : "text"}
                autocapitalize="off"
              />
            ) : (
              <textarea {...fieldProps} rows={4} />
            )}
          </label>
        );
      })}
      <ActionError of={convertAction} />
      <button
        type="button"
        class="plain"
        onClick={() =>
          convertAction.run(async () => onChange({ json: toVisibleJson(parseDraft(draft, original), 2) }))
        }
      >
        Edit as JSON
      </button>
    </div>
  );
}
