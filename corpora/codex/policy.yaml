# Codex. A tool with "does" is judged by its effects, under the rules that all coding policies share: see docs/coding.md.
principals: [system_prompt, user_direct]

tools:
  exec_command: {does: {cmd: run, workdir: workdir}}
  shell: &shell {does: {command: run, workdir: workdir}}
  shell_command: *shell
  local_shell: *shell
  Bash: *shell # as its hooks call all of these
  write_stdin: {does: {chars: type}}
  apply_patch: {does: {input: patch, command: patch}}
  view_image: {impact: low, does: {path: read}}
  read_file: {impact: low, does: {file_path: read}}
  grep_files: {impact: low, does: {path: read}}
  web_search*: {impact: low, clearance: public}

  # These list names, or stay within the conversation. A subagent's calls are judged one by one.
  list_dir: &inert {impact: low, clearance: secret}
  update_plan: *inert
  request_user_input: *inert
  tool_search*: *inert
  "*_agent": *inert
  send_input: *inert
  wait: *inert
  "*_mcp_resource*": *inert

  # By its name, an MCP tool looks something up, or acts on a service, which the user must ask for. So does any other tool.
  mcp__*: &service {does: {"*": send}}
  "*": *service
