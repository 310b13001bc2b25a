# yaml-language-server: $schema=../schemas/blueprint.json
# A runbook that needs no model: check every batch, load each, and prove that nothing is missing.
# It calls four tools of a server that your config names `warehouse`:
#   list_batches { source }        gives { batches: [{ batch }] }
#   check_batch  { batch }         gives { batch, bad_rows: [] }
#   load_batch   { batch, table }
#   reconcile    { source, table } gives { missing_rows, duplicate_rows }

judging: checks
tools: [warehouse__*]
workspace: { access: none }
limits: { max_attempts: 2, max_parallel_steps: 4 }

input:
  type: object
  additionalProperties: false
  required: [source]
  properties:
    source: { type: string, minLength: 1 }
    table: { type: string, pattern: "^[a-z_][a-z0-9_]*$", default: staging }

plan:
  steps:
    - id: list
      description: List the source's batches
      call: { tool: warehouse__list_batches, arguments: { source: { $from: /input/source } } }
      criteria:
        - name: there is a batch
          type: json_schema
          expected:
            { type: object, required: [batches], properties: { batches: { type: array, minItems: 1 } } }

    - id: check
      description: Check the batch's rows
      for_each: /steps/list/batches
      call: { tool: warehouse__check_batch, arguments: { batch: { $from: /item/batch } } }
      criteria:
        - name: no row is bad
          type: json_schema
          expected:
            {
              type: object,
              required: [batch, bad_rows],
              properties: { bad_rows: { type: array, maxItems: 0 } },
            }

    # It goes over the output of `check`, so a batch that a person skips there is not loaded.
    - id: load
      description: Load the batch
      for_each: /steps/check
      call:
        {
          tool: warehouse__load_batch,
          arguments: { batch: { $from: /item/batch }, table: { $from: /input/table } },
        }
      criteria: [{ name: it was loaded, type: tool_called, expected: warehouse__load_batch }]

    - id: reconcile
      description: Hold the table against the source
      call:
        {
          tool: warehouse__reconcile,
          arguments: { source: { $from: /input/source }, table: { $from: /input/table } },
        }
      criteria:
        - name: every row is there once
          type: json_schema
          expected:
            type: object
            required: [missing_rows, duplicate_rows]
            properties: { missing_rows: { const: 0 }, duplicate_rows: { const: 0 } }
