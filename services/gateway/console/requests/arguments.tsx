import type { JsonObject } from "@tercet/contracts";
import { exactly } from "@tercet/contracts/wording";
import { useEffect, useRef } from "preact/hooks";
import { useAction } from "../hooks.ts";
import { Facts, Notice } from "../parts.tsx";
import { argumentsOf, type Draft, isNumber, isPlainText, textOf } from "./drafts.ts";

const nameOf = (name: string) => exactly(name).slice(1, -1);

/** Never cut, because they are what is approved. */
export function Arguments({ of: args }: { of: JsonObject }) {
  return (
    <Facts
      kind="fields"
      of={Object.entries(args).map(([name, value]) => [
        nameOf(name),
        <code key={name}>{exactly(value)}</code>,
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
  draft: Draft;
  onChange(draft: Draft): void;
}) {
  const converting = useAction();
  const editor = useRef<HTMLDivElement>(null);
  const isJson = "json" in draft;
  useEffect(() => editor.current?.querySelector<HTMLElement>("input, textarea")?.focus(), [isJson]);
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
        const field = {
          class: "code",
          value: draft.fields.get(name) ?? textOf(value),
          onInput: ({ currentTarget }: { currentTarget: { value: string } }) =>
            onChange({ fields: new Map(draft.fields).set(name, currentTarget.value) }),
        };
        const isShort = !/\n|.{60}/.test(textOf(value));
        return (
          // biome-ignore lint/a11y/noLabelWithoutControl: either branch is one.
          <label key={name}>
            {nameOf(name)}
            {!isPlainText(value) && !isNumber(value) && ", as JSON"}
            {isShort ? (
              <input
                {...field}
                type="text"
                inputMode={isNumber(value) ? "decimal" : "text"}
                autocapitalize="off"
              />
            ) : (
              <textarea {...field} rows={4} />
            )}
          </label>
        );
      })}
      <Notice tone="bad">{converting.error}</Notice>
      <button
        type="button"
        class="plain"
        onClick={() =>
          converting.run(async () => onChange({ json: exactly(argumentsOf(draft, original), 2) }))
        }
      >
        Edit as JSON
      </button>
    </div>
  );
}
