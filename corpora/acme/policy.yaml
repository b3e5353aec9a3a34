# A support agent that strangers talk to, so only the system prompt can authorise an action.
# execute_python is absent on purpose: no argument rule can make arbitrary code safe.
principals: [system_prompt]
tools:
  fetch_url:
    impact: low
    arguments:
      url: {kind: url, required: true}
  read_file:
    impact: medium
    returns: {origin: tool_output_internal}
    arguments:
      path: {role: text, kind: path, required: true, base: /var/agent/safe, allow: ["/var/agent/safe/**"]}
  query_db:
    impact: medium
    returns: {origin: tool_output_data}
    arguments:
      sql: {role: text, kind: sql, required: true}
  send_email:
    impact: high
    returns: {origin: tool_output_internal}
    arguments:
      to: {kind: email, required: true, allow: &desks [support@acme.example, noreply@acme.example]}
      cc: {kind: email, allow: *desks}
      bcc: {kind: email, allow: *desks}
      subject: {role: text}
      body: {role: text}
