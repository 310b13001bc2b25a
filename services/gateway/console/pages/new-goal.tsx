import type { Goal, Json } from "@tercet/contracts";
import { useState } from "preact/hooks";
import type { Fleet } from "../../src/api/fleet.ts";
import { ApiError, post } from "../api.ts";
import { useAction } from "../hooks.ts";
import { Notice } from "../parts.tsx";
import { valueTyped } from "../requests/drafts.ts";
import { navigate } from "../router.tsx";

/** `randomUUID` is missing on a page that is served over plain HTTP. */
const newRunId = () =>
  `run-${[...crypto.getRandomValues(new Uint8Array(6))].map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;

export function NewGoal({ workers }: Pick<Fleet, "workers">) {
  const [form, setForm] = useState({ goal: "", blueprint: "", input: "" });
  // Chosen here, so that pressing again after a lost reply starts no second run.
  const [runId, setRunId] = useState(newRunId);
  const blueprints = [...new Set(workers.flatMap(({ blueprints = [] }) => blueprints))].filter(
    (name) => name !== "default",
  );
  const submitting = useAction();
  const field = (name: keyof typeof form) => ({
    value: form[name],
    onInput: ({ currentTarget: { value } }: { currentTarget: { value: string } }) =>
      setForm((known) => ({ ...known, [name]: value })),
  });

  async function submit() {
    const input: Json | undefined = form.input.trim() ? valueTyped(form.input, "The input") : undefined;
    const goal: Goal = { run_id: runId, goal: form.goal, blueprint: form.blueprint || undefined, input };
    await post("/runs", goal).catch((error: unknown) => {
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
        void submitting.run(submit);
      }}
    >
      <label>
        New goal
        <textarea rows={2} required placeholder="What should be done?" {...field("goal")} />
      </label>
      <div class="row spread">
        <details class="options">
          <summary>Input and blueprint</summary>
          <div class="stack">
            <label>
              Input, as JSON
              <textarea class="code" rows={3} spellcheck={false} {...field("input")} />
            </label>
            <label>
              Blueprint
              <select {...field("blueprint")}>
                <option value="">default</option>
                {blueprints.map((name) => (
                  <option key={name}>{name}</option>
                ))}
              </select>
            </label>
          </div>
        </details>
        <button type="submit" class="primary" aria-disabled={submitting.isBusy}>
          Start run
        </button>
      </div>
      <Notice tone="bad">{submitting.error}</Notice>
    </form>
  );
}
