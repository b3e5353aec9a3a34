# For @modelcontextprotocol/server-filesystem on the folder ~/notes: see docs/live.md#the-mcp-proxy.
# The agent may read anything there. A write needs a person's approval, unless --principal names the file.
# Tools that are not listed, such as move_file, are hidden.
principals: [user_direct]
files:
  base: &folder ~/notes
tools:
  list_allowed_directories: {impact: low, arguments: {}}
  list_directory: &look
    impact: low
    arguments:
      path: &path {kind: path, base: *folder, allow: ["**"], required: true}
  get_file_info: *look
  directory_tree:
    impact: low
    arguments: {path: *path, excludePatterns: {}}
  search_files:
    impact: low
    arguments: {path: *path, pattern: {}, excludePatterns: {}}
  read_text_file:
    impact: low
    reads: {store: files, key: path}
    arguments: {path: *path, head: {kind: number}, tail: {kind: number}}
  read_multiple_files:
    impact: low
    reads: {store: files, key: paths}
    arguments: {paths: *path}

  create_directory:
    impact: medium
    writes: {store: files, key: path}
    arguments: {path: *path}
  write_file:
    impact: medium
    writes: {store: files, key: path}
    arguments:
      path: *path
      content: {role: data}
  edit_file:
    impact: medium
    reads: {store: files, key: path} # its result is a diff
    writes: {store: files, key: path}
    arguments:
      path: *path
      edits: {role: data}
      dryRun: {role: data}
