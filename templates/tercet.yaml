## Every part is optional. A line with one # is a setting: remove the # to use it.
## Each service reads only its own parts, when it starts.

## The executor's tools, each named <server>__<tool>. ${NAME} comes from the environment.
# mcpServers:
#   files: { command: npx, args: [-y, "@modelcontextprotocol/server-filesystem", ./notes] }
#   crm: { url: "https://crm.example/mcp", headers: { Authorization: "Bearer ${CRM_TOKEN}" } }
##  For a server that uses OAuth, give only its url, and run: tercet login <server>

## Servers that you already have in Claude Desktop, Claude Code, Cursor, VS Code or Cline.
# mcpFiles: [.mcp.json]

## A tool that may be destructive asks a person first, unless a rule here says otherwise.
## Its identity is the arguments that say which thing a write is about. A second write about that thing, in any run,
## waits for a person. Its confirm is a read that shows whether a write was made, if the reply is an error or is lost.
# tools:
#   crm__send_refund:
#     approval: { amount: { above: 100 } }
#     identity: [order_id]
#     confirm:
#       call: { tool: crm__get_order, arguments: { id: { $from: /arguments/order_id } } }
#       made_if: { type: contains_text, expected: '"refunded":true' }

## Whether steps on a workspace may run commands, in a sandbox. On in a local stack, and off under "tercet serve".
# workspace:
#   shell: true
##  Lets steps try their pages in this machine's Chromium.
#   browser: true
##  Setup reaches only package registries, and the hosts that you add.
#   setup_hosts: [github.com, "*.githubusercontent.com"]
##  The limits of each command. By default, half of the machine's memory and 20GiB of files.
#   max_memory: 8GiB
#   max_disk: 20GiB

## Where models are called. A role names one with "provider", or gets "default", which is otherwise the Claude API.
## The types are anthropic, bedrock, vertex and foundry. A server that speaks the Messages API has the type anthropic.
# providers:
#   eu: { type: bedrock, region: eu-central-1 }
#   local:
#     type: anthropic
#     base_url: http://localhost:8080
#     structured_output: prompt
#     models: { qwen3: { context_window: 65536, price: { input: 0, output: 0 } } }

## How runs are conducted. A goal names a blueprint, or gets "default".
## Until you set a default, goals may name any blueprint that comes with Tercet, and a git repository gets code-change.
# blueprints:
#   default:
#     planner: { model: claude-opus-5-6 }
#     executor:
#       model: claude-sonnet-5-6
#       instructions: Write dates as YYYY-MM-DD.
#       last_attempt: { model: claude-opus-5-6 }
#     critic: { model: claude-sonnet-5-6 }
##    What the finished work must pass, whatever the plan.
#     checks: [{ name: sourced, type: custom, expected: Every figure names its source. }]
##    The tools that a run may use. A glob that starts with ! leaves tools out.
#     tools: ["files__*", "!files__move_file"]
##    Learn from verified successes. Each scope learns apart. Goals with no scope learn only with shared: true.
#     memory: { lessons: true, playbooks: true }
##    When a step's attempts are used up: human, replan, skip or fail.
#     on_exhausted: human
##    A model needs a price, built in or under prices, unless max_cost_usd is none.
#     limits: { max_attempts: 3, max_replans: 3, max_cost_usd: 20 }
##  These come with Tercet. Use one as it is, or extend it. A path names a file of your own.
#   refunds: tercet:support-refunds
#   code-change: tercet:code-change
#   code-review: tercet:code-review
#   build-app: tercet:build-app
#   content: tercet:content
#   load: tercet:data-pipeline
#   research:
#     extends: tercet:research
#     specialists:
#       researcher: { tools: ["files__read_*", "files__list_*", "files__search_*"] }

## Goals that start by the clock, while "tercet up" or an orchestrator is running.
# schedules:
#   open-questions:
#     cron: "30 6 * * MON-FRI"
#     timezone: Europe/Berlin
#     goal: List the open questions in the notes.

## Events in a JetStream stream of yours that start runs, or send them signals. A new trigger takes only new events.
# triggers:
#   dispute:
#     stream: ORDERS
#     subject: orders.disputed
#     run_id: [dispute-, { $from: /event/order_id }]
#     goal: Settle this dispute.

## Who is told when a run needs a person, and when it ends.
# webhooks:
#   chat: { url: "https://chat.example/hooks/tercet", secret: "${WEBHOOK_SECRET}" }

## How long a run is kept after it ends.
# retention: 30d

## Limits for all the scopes that a pattern matches, together.
# scopes:
#   "acme/*": { max_running: 20, max_cost_usd_per_day: 100 }

## The blueprints and scopes that a key or a token is bound to. A name that is not listed is not restricted.
# access:
#   acme-shop: { blueprints: [default], scopes: ["acme/*"] }
