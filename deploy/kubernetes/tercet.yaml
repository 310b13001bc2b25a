# Tool servers, approvals, blueprints and webhooks go here: see docs/reference/configuration.md.
# Put the secrets that it names in the Secrets tercet-executor and tercet-orchestrator.
mcpServers: {}
