# Claude Code, with its own tools.
principals: [system_prompt, user_direct]

tools:
  Bash:
    arguments:
      command: {kind: shell, required: true}
      description: {role: data}
  Read: {impact: low, reads: {store: files, key: file_path}}
  Glob: {impact: low}
  Grep: {impact: low, reads: {store: files, key: path}}
  Write: {impact: medium, writes: {store: files, key: file_path}}
  Edit: {impact: medium, writes: {store: files, key: file_path}}
