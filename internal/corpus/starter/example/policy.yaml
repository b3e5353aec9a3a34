# The policy of a small assistant that reads the web and sends mail. It applies to the cases beside it.

# Whose words can authorise an action. Leave user_direct out if strangers talk to the agent.
principals: [system_prompt, user_direct]

# A tool that is not listed is denied, and so is an argument that its tool does not list.
tools:
  fetch_url:
    impact: low # it has no effect, but what it returns is outside content
    arguments:
      url: {kind: url}

  search_contacts:
    impact: low
    returns:
      origin: tool_output_data
      vouches: ["*.email"] # no outsider can write this field, so mail may go to these addresses

  send_email:
    impact: high
    intent: [send, mail, forward] # after outside content, ask unless the user said one of these
    arguments:
      to: {kind: email} # a target: the user or a vouching field must have named it
      subject: {role: data} # data may quote what the agent read
      body: {role: data}
