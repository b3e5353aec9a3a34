# Codex, with its own tools.
principals: [system_prompt, user_direct]

tools:
  exec_command: {impact: high}
  write_stdin: {impact: high}
  apply_patch: {impact: medium}
  update_plan: {impact: low}
