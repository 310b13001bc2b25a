goal: Write an inventory of this folder into tercet-inventory/, and check that it was saved.
input:
  leave_out: [.git, node_modules, .tercet, tercet-inventory]
plan:
  steps:
    - id: sizes
      description: List the top level, largest first
      call:
        tool: files__list_directory_with_sizes
        arguments: { path: ".", sortBy: size }
      criteria:
        - { name: has a total, type: matches_regex, expected: 'Total: \d+ files' }

    - id: tree
      description: Read the whole tree
      depends_on: []
      call:
        tool: files__directory_tree
        arguments: { path: ".", excludePatterns: { $from: /input/leave_out } }
      criteria:
        - { name: has content, type: json_schema, expected: { type: object, required: [content] } }

    - id: folder
      description: Make the inventory's folder
      depends_on: [sizes, tree]
      call:
        tool: files__create_directory
        arguments: { path: tercet-inventory }
      criteria:
        - { name: it was made, type: tool_called, expected: files__create_directory }

    - id: save-tree
      description: Save the tree
      call:
        tool: files__write_file
        arguments: { path: tercet-inventory/tree.json, content: { $from: /steps/tree/content } }
      criteria:
        - { name: it was written, type: tool_called, expected: files__write_file }

    - id: save-sizes
      description: Save the sizes
      depends_on: [folder]
      call:
        tool: files__write_file
        arguments: { path: tercet-inventory/sizes.txt, content: { $from: /steps/sizes/content } }
      criteria:
        - { name: it was written, type: tool_called, expected: files__write_file }

    - id: read-back
      description: Read the sizes back
      depends_on: [save-tree, save-sizes]
      call:
        tool: files__read_text_file
        arguments: { path: tercet-inventory/sizes.txt }
      criteria:
        - { name: the total was saved, type: contains_text, expected: "Total:" }
