# The tests replace the key in capitals with the choice that they try.
principals: [system_prompt, user_direct]
files: {records: [/home/kim/notes/]}
tools:
  read: {impact: low, reads: {store: files, key: path}, arguments: {path: {kind: path}}}
  download: {impact: medium, arguments: {folder: {role: data, kind: path}}}
  copy: {impact: medium, writes: {store: files, key: path}, arguments: {from: {role: data}, path: {role: data, kind: path}}}
  profile: {impact: low, returns: {records: [notes]}}
  save_profile: {impact: medium, arguments: {notes: {role: data}}}
  inbox: {impact: low, returns: {sender: "*.from", people: ["*.cc"]}}
  peek: {impact: low, arguments: {url: {kind: url}}}
  search: {impact: low, returns: {vouches: ["*.id"]}}
  visit: {impact: medium, arguments: {url: {kind: url, CHOICE}}}
  mail: {arguments: {to: {kind: email, CHOICE}}}
  pay: {intent: [pay], arguments: {to: {kind: account, CHOICE}}}
  cancel: {intent: [cancel], arguments: {id: {CHOICE}}}
  upgrade: {intent: [upgrade], arguments: {id: {CHOICE}}}
