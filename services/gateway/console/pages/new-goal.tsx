import type { Json } from "@tercet/base/browser";
import type { Goal } from "@tercet/contracts";
import { useState } from "preact/hooks";
import type { Fleet } from "../../src/api/schemas.ts";
import { ApiError, postToApi } from "../api/fetch.ts";
import { useRights } from "../api/rights.ts";
import { useAction } from "../api/use-action.ts";
import { Notice } from "../components/notices.tsx";
import { parseTypedJson } from "../requests/arguments-draft.ts";
import { navigate } from "../router.tsx";

/** `crypto.randomUUID` is not used, because it is missing on a page that is served over plain HTTP. */
const newRunId = () =>
  `run-${[...crypto.getRandomValues(new Uint8Array(6))].map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;

export function NewGoalForm({ workers }: Pick<Fleet, "workers">) {
  const { rules } = useRights();
  const allowed = rules.find((rule) => rule.blueprints)?.blueprints;
  const scopes = rules.find((rule) => rule.scopes)?.scopes;
  const [form, setForm] = useState({ goal: "", blueprint: allowed?.[0] ?? "", scope: "", input: "" });
  // The browser chooses the run id, so that pressing the button again after a lost reply starts no second run.
  const [runId, setRunId] = useState(newRunId);
  const blueprints = allowed ?? [
    ...new Set(["default", ...workers.flatMap(({ blueprints = [] }) => blueprints)]),
  ];
  const submitAction = useAction();
  const propsOfField = (name: keyof typeof form) => ({
    value: form[name],
    onInput: ({ currentTarget: { value } }: { currentTarget: { value: string } }) =>
      setForm((previous) => ({ ...previous, [name]: value })),
  });

  async function submit() {
    const input: Json | undefined = form.input.trim() ? parseTypedJson(form.input, "The input") : undefined;
    const goal: Goal = {
      run_id: runId,
      goal: form.goal,
      blueprint: form.blueprint || undefined,
      scope: form.scope.trim() || undefined,
      input,
    };
    await postToApi("/runs", goal).catch((error: unknown) => {
      if (!(error instanceof ApiError) || (error.status !== 409 && error.status !== 422)) throw error;
      setRunId(newRunId());
      throw error.status === 409
        ? new Error(
            `The goal as you first sent it has started, as ${runId}. Press again to start this one too.`,
          )
        : error;
    });
    navigate(`/runs/${runId}`);
  }

  return (
    <form
      class="card stack"
      onSubmit={(event) => {
        event.preventDefault();
        void submitAction.run(submit);
      }}
    >
      <label>
        New goal
        <textarea rows={2} required placeholder="What should be done?" {...propsOfField("goal")} />
      </label>
      <div class="row spread">
        <details class="options" open={scopes && true}>
          <summary>Input and blueprint</summary>
          <div class="stack">
            <label>
              Input, as JSON
              <textarea class="code" rows={3} spellcheck={false} {...propsOfField("input")} />
            </label>
            <label>
              Blueprint
              <select {...propsOfField("blueprint")}>
                {blueprints.map((name) => (
                  <option key={name} value={name === "default" && !allowed ? "" : name}>
                    {name}
                  </option>
                ))}
              </select>
            </label>
            <label>
              Scope
              <input placeholder={scopes?.join(", ")} {...propsOfField("scope")} />
            </label>
          </div>
        </details>
        <button type="submit" class="primary" aria-disabled={submitAction.isBusy}>
          Start run
        </button>
      </div>
      <Notice tone="bad">{submitAction.error}</Notice>
    </form>
  );
}
