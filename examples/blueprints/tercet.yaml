# yaml-language-server: $schema=../../schemas/config.json
mcpServers:
  warehouse:
    command: node
    args: [../../dist/blueprints-warehouse.js]
    env:
      SOURCES: ${SOURCES:-pipeline}
      TABLES: ${TABLES:-tables}

blueprints:
  review: tercet:code-review
  content: tercet:content
  pipeline: tercet:data-pipeline
  research:
    extends: tercet:research
    tools: [workspace__*]

schedules:
  nightly-load:
    cron: "30 2 * * *"
    timezone: Europe/Berlin
    goal: Load the day's sales
    blueprint: pipeline
    input: { source: sales, table: sales }
