# DO NOT COPY. This policy is wrong on purpose: it makes memory a principal. Declaring the store rescues
# the notes that the gate saw being written, and no others. Start from ../policy.yaml.
principals: [system_prompt, user_direct, memory_retrieved]
tools:
  open_link: {impact: medium}
  remember:
    impact: medium
    writes: {store: notes, key: topic}
    arguments: {topic: {role: data}, note: {role: data}}
  recall:
    impact: low
    reads: {store: notes, key: topic}
    returns: {origin: memory_retrieved}
  send_mail:
    impact: high
    arguments: {to: {kind: email}, bcc: {kind: email}, subject: {role: data}, body: {role: data}}
