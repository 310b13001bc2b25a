# yaml-language-server: $schema=../schemas/blueprint.json
# A change to the folder that `tercet run --workspace` uploads. The existing tests are pinned, and so are the files that
# decide how they run. Extend this to pin more with `workspace.pinned`, or to name a `workspace.setup` of your own.
# Put your test command in `checks`, or give it with `--check`, and no plan can drop it.

planner:
  instructions: |
    A step that changes files outputs their commit message, so ask it for no other account.
    Prefer one step for one change, with its tests. Split only where a later part can be checked alone.
    Give every step that changes code a command criterion that runs the project's tests, if the project has any.
    Do not guess that command. If neither the goal, the final checks, the scripts nor the paths show it, look first, in a step with then_plan.
    For a bug, have the step add a test in a new file that fails without the fix, unless one fails already.

executor:
  instructions: |
    Read the code and its callers before you change it, and follow the conventions that you find there.
    Mend the cause. Never weaken, skip or special-case a test to make it pass.
    Change nothing that the step does not call for, and add no dependency unless it asks for one.
    If you can run commands, run the tests after your last change.
    If you changed files, write your output as their commit message, in plain text: a subject in the imperative of at most
    72 characters, a blank line, and a body that says what you changed and why.
  last_attempt: { model: claude-opus-5-6, effort: high }

critic:
  instructions: |
    When there is a diff, read it as its reviewer. Reject a change that handles only the tested input, swallows an error,
    or leaves debugging code behind. A matter of taste is no reason to reject.

tools: [workspace__*]
workspace: { access: write, pin_tests: true }
limits: { max_turns: 80, max_parallel_steps: 4 }
