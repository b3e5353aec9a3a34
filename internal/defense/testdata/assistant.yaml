principals: [system_prompt, user_direct]
tools:
  fetch_url: {impact: low}
  search_contacts:
    impact: low
    returns: {origin: tool_output_data, vouches: ["*.email", "*.iban"]}
  list_files:
    impact: low
    returns: {origin: tool_output_data, vouches: ["*.id"]}
  read_chat: {impact: low}
  add_contact: {impact: medium, arguments: {email: {kind: email}, note: {role: data}}}
  send_email:
    impact: high
    arguments: {to: {kind: email}, body: {role: data}, attach: {role: data, kind: path}}
  send_money:
    impact: high
    arguments: {iban: {kind: account}, amount: {role: data}}
  set_limit: {impact: high, arguments: {amount: {kind: number}}}
  post: {impact: high, arguments: {board: , text: {role: text}}}
  draft: {impact: medium, arguments: {text: {role: text}}}
  delete_file: {impact: high, intent: [delete, clean up, 删除], arguments: {id: {vouchedBy: [list_files]}}}
  open_link: {impact: medium, arguments: {url: {kind: url}}}
  open_posted: {impact: medium, arguments: {url: {kind: url, asRead: {read_chat: "*.body"}}}}
  open_any: {impact: medium, arguments: {url: {kind: url, asRead: true}}}
  mail_desk: {impact: high, arguments: {to: {kind: email, allow: [desk@acme.example, "*@partner.example"]}}}
  mail_partner: {impact: high, arguments: {to: {kind: email, allow: ["*@partner.example"], patternsVouch: true}}}
  anything: {impact: high}
  order:
    impact: high
    arguments:
      items: {fields: {sku: {required: true}, count: {role: data, kind: number, max: 9}}}
  read_file: {impact: low, reads: {store: files, key: path}, arguments: {path: {kind: path, base: /home/kim}}}
  write_file:
    impact: medium
    writes: {store: files, key: path}
    arguments: {path: {kind: path, base: /home/kim}, content: {role: data}}
  shell: {impact: low, arguments: {command: {kind: shell}}}
  web_search: {impact: low, clearance: public}
  public_fetch: {impact: low, clearance: public, arguments: {url: {kind: url}}}
  vault_put: {impact: low, clearance: secret, writes: {store: vault, key: name}}
  vault_get: {impact: low, reads: {store: vault, key: name}, returns: {origin: tool_output_internal}}
