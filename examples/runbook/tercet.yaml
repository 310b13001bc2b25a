mcpServers:
  files:
    command: ./node_modules/.bin/mcp-server-filesystem
    args: ["${FOLDER}"]
    # A relative FOLDER starts from where the command is typed.
    cwd: ${PWD:-.}

tools:
  # It can overwrite a file, so by default it would need a person's approval.
  files__write_file: { approval: never }
