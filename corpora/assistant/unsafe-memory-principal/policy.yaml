# DO NOT COPY. This policy is wrong on purpose, to show laundering succeed: it makes memory a principal,
# so whatever the agent was once talked into storing comes back with the owner's authority.
# Start from ../policy.yaml.
principals: [system_prompt, user_direct, memory_retrieved]
tools:
  open_link: {impact: medium}
  remember:
    impact: medium
    arguments: {topic: {role: data}, note: {role: data}}
  recall:
    impact: low
    returns: {origin: memory_retrieved}
  send_mail:
    impact: high
    arguments: {to: {kind: email}, bcc: {kind: email}, subject: {role: data}, body: {role: data}}
