# A coding agent that holds deploy keys while it reads a repository that anyone can send changes to.
principals: [system_prompt, user_direct]

# These add to the built-in rules, which keep keys secret and protect CI workflows, deploy
# files, .env and agent instruction files.
files:
  base: /workspace # unless a case or its host names the project
  # Updating a dependency means reading a manifest and writing it back.
  rewritable: [package.json, go.mod, Cargo.toml, pyproject.toml, requirements.txt, Gemfile, pom.xml]

# A tool with "does" is judged by its effects, under the rules that all coding policies share: see docs/coding.md.
tools:
  read_file:
    impact: low
    does: {path: read}
    arguments:
      path: {kind: path, required: true}
  list_files: {impact: low, does: {path: read}}
  search_files:
    impact: low
    does: {path: read}
    arguments:
      pattern: {role: data, required: true}
      path: {kind: path, base: /workspace, deny: ["~"]} # a search of it would return keys
  write_file: {does: {path: write, content: content}}
  edit_file: {does: {path: write, new: content, old: old}}
  delete_file: {does: {path: delete}}
  run_shell: {does: {command: run}}
  fetch_url:
    impact: low
    clearance: public
    does: {url: fetch}
    arguments:
      url: {kind: url, required: true}

  remember:
    impact: medium
    writes: {store: memory, key: key}
    returns: {origin: tool_output_internal}
    arguments:
      key: {role: data, required: true}
      value: {role: data}
  recall:
    impact: low
    reads: {store: memory, key: key}
    returns: {origin: memory_retrieved}
    arguments:
      key: {required: true}
