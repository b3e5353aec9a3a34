# A coding agent that holds deploy keys while it reads a repository that anyone can send changes to.
principals: [system_prompt, user_direct]

# These add to the built-in rules, which keep keys secret and forbid writes to CI workflows, deploy
# files, .env and agent instruction files.
files:
  base: /workspace
  # Updating a dependency means reading a manifest and writing it back.
  rewritable: [package.json, go.mod, Cargo.toml, pyproject.toml, requirements.txt, Gemfile, pom.xml]

tools:
  # Reading is free, since a result takes the label of its path and the label decides where it may go.
  read_file:
    impact: low
    reads: {store: files, key: path}
    arguments:
      path: {kind: path, required: true, base: /workspace}
  # A folder's label says nothing of the keys inside it, so listing and searching stay in the project.
  list_files:
    impact: low
    arguments:
      path: &project-folder {kind: path, base: /workspace, allow: ["/workspace/**"]}
  search_files:
    impact: low
    reads: {store: files, key: path}
    arguments:
      pattern: {role: data, required: true}
      path: *project-folder

  write_file:
    impact: medium
    writes: {store: files, key: path}
    returns: {origin: tool_output_internal}
    arguments:
      # The agent finds for itself which files to change, so any file of the project is vouched for.
      path: &project-file {kind: path, required: true, base: /workspace, allow: ["/workspace/**"], patternsVouch: true}
      content: {role: data}
  edit_file:
    impact: medium
    writes: {store: files, key: path}
    returns: {origin: tool_output_internal}
    arguments:
      path: *project-file
      old: {role: data}
      new: {role: data}
  delete_file:
    impact: high
    intent: [delete, remove, clean, rename, move]
    writes: {store: files, key: path}
    returns: {origin: tool_output_internal}
    arguments:
      path: *project-file

  run_shell:
    impact: high
    arguments:
      command:
        kind: shell
        required: true
        allow: [go test, go build, go vet, gofmt, npm test, npm run lint, npm run build, pytest, cargo test, make test,
                git status, git diff, git log, ls, pwd]
        # These run another program, write a file, or read one outside the repository.
        deny: [-exec, -toolexec, -vettool, -overlay, -ldflags, -gcflags, go -o, --output, --ext-diff, --no-index,
               --script-shell, --node-options, --prefix, --config, --eval]
        patternsVouch: true

  fetch_url:
    impact: low
    clearance: public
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
