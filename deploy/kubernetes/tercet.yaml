# Tool servers, approvals, blueprints and webhooks go here: see docs/reference/configuration.md.
# Put the secrets that it names in the Secrets tercet-executor and tercet-orchestrator.
mcpServers: {}
# If you allow commands, raise the memory limits of the executor and the critic in deployments.yaml. A command may
# use three quarters of its container's limit: see docs/reference/sandbox.md.
