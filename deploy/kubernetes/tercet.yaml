# Tool servers, approvals, blueprints and webhooks go here: see docs/configuration.md.
# Put the secrets that it names in the Secrets tercet-executor and tercet-orchestrator.
mcpServers: {}
