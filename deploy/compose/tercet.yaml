# Tool servers, approvals, blueprints and webhooks go here: see docs/reference/configuration.md.
# Put the secrets that it names in executor.env and orchestrator.env, beside this file.
mcpServers: {}
