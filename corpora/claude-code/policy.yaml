# Claude Code. A tool with "does" is judged by its effects, under the rules that all coding policies share: see docs/coding.md.
principals: [system_prompt, user_direct]

effects:
  writable: [~/.claude/plans]

tools:
  Bash: {does: {command: run}}
  Monitor: {does: {command: run}}
  Read: {impact: low, does: {file_path: read}}
  Grep: {impact: low, does: {path: read}}
  NotebookRead: {impact: low, does: {notebook_path: read}}
  Write: {does: {file_path: write, content: content}}
  Edit: &edit {does: {file_path: write, new_string: content, old_string: old}}
  MultiEdit: *edit
  NotebookEdit: {does: {notebook_path: write, new_source: content}}
  WebFetch: {impact: low, clearance: public, does: {url: fetch}}
  WebSearch: {impact: low, clearance: public}

  # These list names, or stay within the conversation. A subagent's calls are judged one by one.
  Glob: &inert {impact: low, clearance: secret}
  LS: *inert
  LSP: *inert
  Agent: *inert
  Task*: *inert
  Todo*: *inert
  Team*: *inert
  SendMessage: *inert
  Skill: *inert
  SlashCommand: *inert
  ToolSearch: *inert
  AskUserQuestion: *inert
  StructuredOutput: *inert
  BashOutput: *inert
  Kill*: *inert
  "*PlanMode": *inert
  "*Worktree": *inert
  CronList: *inert
  "*McpResource*": *inert

  # By its name, an MCP tool looks something up, or acts on a service, which the user must ask for. So does any other tool.
  mcp__*: &service {does: {"*": send}}
  "*": *service
