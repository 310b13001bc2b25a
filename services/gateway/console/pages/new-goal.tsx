import { type Json, type JsonObject, toVisibleJson } from "@tercet/base/browser";
import type { Goal } from "@tercet/contracts";
import { formFieldsOf } from "@tercet/run/wording";
import { useRef } from "preact/hooks";
import type { BlueprintList } from "../../src/api/schemas.ts";
import { ApiError, postToApi } from "../api/fetch.ts";
import { useRights } from "../api/rights.ts";
import { randomHex } from "../api/sign-in.ts";
import { useAction } from "../api/use-action.ts";
import { FormFields, formInputOf, formValuesOf } from "../components/form-fields.tsx";
import { ActionError } from "../components/notices.tsx";
import { parseTypedJson } from "../requests/arguments-draft.ts";
import { navigate } from "../router.tsx";
import { useDraft } from "../state/use-draft.ts";

interface GoalDraft {
  /** The browser chooses the run's id, so that pressing the button again after a lost reply starts no second run. */
  runId?: string;
  goal: string;
  blueprint?: string;
  scope: string;
  /** What is in the fields of an input. Their schema is kept too, since none is announced while the orchestrators are down. */
  filled?: { blueprint: string; schema: JsonObject; fields: [name: string, held: string | string[]][] };
  /** Once this is set, it is the input, even if the blueprint has fields. */
  json?: string;
}

const EMPTY_DRAFT: GoalDraft = { goal: "", scope: "" };

export function NewGoalForm({ blueprints }: BlueprintList) {
  const scopes = useRights().rules.find((rule) => rule.scopes)?.scopes;
  const [draft, setDraft] = useDraft("goal", EMPTY_DRAFT);
  const submitAction = useAction();
  // A draft's blueprint is kept while no orchestrator announces it, so that the goal never goes to another unasked.
  const name = draft.blueprint ?? blueprints[0]?.name;
  const names = [...new Set([...blueprints.map((one) => one.name), ...(name ? [name] : [])])];
  const filled = draft.filled?.blueprint === name ? draft.filled : undefined;
  const announced = blueprints.find((one) => one.name === name)?.input;
  const schema = announced && formFieldsOf(announced).length > 0 ? announced : filled?.schema;
  const fields = new Map(filled?.fields);
  const fieldsSchema = draft.json === undefined ? schema : undefined;
  const hasOptions = useRef(false);
  hasOptions.current ||= Boolean(scopes || schema || draft.blueprint || draft.scope || draft.json);
  const propsOfField = (field: "goal" | "blueprint" | "scope" | "json") => ({
    value: field === "blueprint" ? name : (draft[field] ?? ""),
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) =>
      setDraft({ ...draft, [field]: currentTarget.value }),
  });

  function readInput(): Json | undefined {
    if (fieldsSchema) return formValuesOf(fieldsSchema, fields);
    return draft.json?.trim() ? parseTypedJson(draft.json, "The input") : undefined;
  }

  async function submit() {
    const input = readInput();
    const { runId = `run-${randomHex(6)}` } = draft;
    setDraft({ ...draft, runId });
    const blueprint = name === "default" ? undefined : name;
    const goal: Goal = {
      run_id: runId,
      goal: draft.goal,
      blueprint,
      scope: draft.scope.trim() || undefined,
      input,
    };
    await postToApi("/runs", goal).catch((error: unknown) => {
      if (!(error instanceof ApiError) || (error.status !== 409 && error.status !== 422)) throw error;
      setDraft({ ...draft, runId: undefined });
      throw error.status === 409
        ? new Error(
            `The goal as you first sent it has started, as ${runId}. Press again to start this one too.`,
          )
        : error;
    });
    setDraft(undefined);
    navigate(`/runs/${runId}`);
  }

  async function switchInput() {
    if (!schema || !name) return;
    if (fieldsSchema) return setDraft({ ...draft, json: toVisibleJson(formValuesOf(schema, fields), 2) });
    const held = formInputOf(schema, readInput() ?? {});
    setDraft({
      ...draft,
      json: undefined,
      blueprint: name,
      filled: { blueprint: name, schema, fields: [...held] },
    });
  }

  return (
    <form
      class="card stack"
      onSubmit={(event) => {
        event.preventDefault();
        void submitAction.run(submit);
      }}
      // A browser cannot point at a required field that is folded away.
      onInvalidCapture={({ currentTarget }) =>
        currentTarget.querySelector("details")?.setAttribute("open", "")
      }
    >
      <label>
        New goal
        <textarea rows={2} required placeholder="What should be done?" {...propsOfField("goal")} />
      </label>
      <div class="row spread">
        <details class="options" open={hasOptions.current || undefined}>
          <summary>Input and blueprint</summary>
          <div class="stack">
            <label>
              Blueprint
              <select {...propsOfField("blueprint")}>
                {names.map((one) => (
                  <option key={one}>{one}</option>
                ))}
              </select>
            </label>
            {fieldsSchema && name ? (
              <FormFields
                schema={fieldsSchema}
                input={fields}
                onInput={(held) =>
                  setDraft({
                    ...draft,
                    blueprint: name,
                    filled: { blueprint: name, schema: fieldsSchema, fields: [...held] },
                  })
                }
              />
            ) : (
              <label>
                Input, as JSON
                <textarea class="code" rows={3} spellcheck={false} {...propsOfField("json")} />
              </label>
            )}
            {schema && (
              <button type="button" class="plain" onClick={() => submitAction.run(switchInput)}>
                {fieldsSchema ? "Write the input as JSON" : "Use fields for the input"}
              </button>
            )}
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
      <ActionError of={submitAction} />
    </form>
  );
}
