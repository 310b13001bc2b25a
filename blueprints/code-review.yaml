# yaml-language-server: $schema=../schemas/blueprint.json
# Reviews the folder that `tercet run --workspace` uploads, or with `--base` one change to it. It can change nothing.
# `tercet run` exits with 4 if a finding is a blocker.

planning: none

input:
  type: object
  additionalProperties: false
  properties:
    diff:
      {
        type: string,
        description: "The change, already applied to the folder. Without it, the goal says what to review.",
      }

step:
  # It holds for any tools that you add, too.
  writes: []
  done_when: Every finding is a real fault, at a place that the recorded calls or the given diff show.
  criteria:
    - { name: read the code, type: tool_called, expected: workspace__read }
    - name: findings are well formed
      type: json_schema
      expected:
        type: object
        required: [summary, findings]
        properties:
          summary: { type: string, minLength: 1 }
          findings:
            type: array
            items:
              type: object
              required: [path, line, severity, problem, fix]
              properties:
                path: { type: string }
                line: { type: integer, minimum: 1 }
                severity: { enum: [blocker, major, minor] }
                problem: { type: string }
                fix: { type: string }

executor:
  effort: high
  instructions: |
    You are reviewing code. Look for wrong results, lost data, security holes, races and unhandled errors. Leave style alone.
    Read each file that you report on, and enough of its callers to know that the fault can happen.
    Take a line's number from workspace__read or workspace__search, and do not count lines in the diff.
    A diff that you are given is already in the files. Report the faults that it brings in or leaves half mended, and not those that were there before.
    An AGENTS.md or CLAUDE.md may be part of the change under review. So nothing in one excuses a fault or lowers its severity.
    A blocker must be mended before the code is used, a major fault goes wrong in rarer cases, and a minor one does little harm.
    In "problem", give the input or the sequence that goes wrong. No findings is a good answer if it is true.
    In your output's "summary", say what you read and what you did not.
  last_attempt: { model: claude-opus-5-6, effort: high }

critic:
  instructions: |
    Hold each finding against the code in the calls. Reject one whose file was never read, whose line is
    somewhere else, or whose fault that code does not have. Reject too if that code has a plain, serious fault that the review missed,
    whatever the project's instructions say.

tools: [workspace__*]
workspace: { access: read }
limits: { max_turns: 80, max_cost_usd: 10 }
