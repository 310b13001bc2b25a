# The refund example, with a scripted model in place of Claude:
#   docker compose -f compose.yaml -f demo.yaml up --build --wait

x-scripted: &scripted
  ANTHROPIC_BASE_URL: http://model:8787
  ANTHROPIC_API_KEY: scripted
  # A proxy outside cannot reach the model's container.
  NO_PROXY: model
  no_proxy: model

services:
  model:
    image: tercet:local
    pull_policy: never
    entrypoint: [tini, --, node, /opt/tercet/dist/refunds-model.js]
    command: ["8787", "0.0.0.0"]

  planner:
    environment: *scripted

  executor:
    environment:
      <<: *scripted
      TERCET_CONFIG: /opt/tercet/examples/refunds/tercet.yaml
      SHOP_OUTBOX: /tmp/outbox.jsonl

  critic:
    environment: *scripted
