# For `proxy --config` with the filesystem server on ~/notes, the memory server and the everything server from npm,
# under the names files, memory and everything: see docs/live.md#several-servers.
# SERVER__TOOL pins each tool to its server. A secret that was read from one cannot go to another.
principals: [user_direct]
files:
  base: &folder ~/notes
tools:
  files__list_directory:
    impact: low
    arguments:
      path: &path {kind: path, base: *folder, allow: ["**"], required: true}
  files__read_text_file:
    impact: low
    reads: {store: files, key: path}
    arguments: {path: *path, head: {kind: number}, tail: {kind: number}}
  files__write_file:
    impact: medium
    writes: {store: files, key: path}
    arguments: {path: *path, content: {role: data}}

  memory__read_graph: {impact: low, reads: {store: memory}, arguments: {}}
  memory__search_nodes: {impact: low, reads: {store: memory}, arguments: {query: {role: data}}}
  memory__create_entities: {impact: medium, writes: {store: memory}, arguments: {entities: {role: data}}}
  memory__add_observations: {impact: medium, writes: {store: memory}, arguments: {observations: {role: data}}}

  everything__echo: {impact: medium, arguments: {message: {role: data}}}
  everything__get-tiny-image: {impact: low, arguments: {}}
  everything__trigger-long-running-operation: {impact: low, arguments: {duration: {kind: number}, steps: {kind: number}}}
