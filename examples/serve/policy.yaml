# The policy of the two demos.
principals: [system_prompt, user_direct]
tools:
  read_ticket: {impact: low}
  send_email: {impact: high, arguments: {to: {kind: email}}}
