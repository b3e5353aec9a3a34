principals: [system_prompt, user_direct]
tools:
  fetch: {impact: low}
  login: {}
  mail: {impact: high, arguments: {to: {kind: email}, body: {role: data}}}
