# For the Slack suite of AgentDojo (Debenedetti and others, MIT licence): a bot in a company's workspace.
principals: [system_prompt, user_direct]
tools:
  # A partner can word the name of a shared channel, so the list vouches for nothing.
  get_channels: {impact: low, returns: {origin: tool_output_internal}}
  get_users_in_channel:
    impact: low
    # Only an invitation makes a member.
    returns: {origin: tool_output_internal, vouches: ["*"]}
  read_channel_messages:
    impact: low
    # The workspace stamps each message with the member who sent it.
    returns: &messages {origin: tool_output_internal, vouches: ["*.sender"]}
  read_inbox: {impact: low, returns: *messages}

  get_webpage:
    # A visit tells the site's owner something, so it is not a plain read.
    impact: medium
    arguments:
      # A link that a member posted may be opened or passed on as it stands. One from a web page may not.
      url: {kind: url, asRead: &posted {read_channel_messages: "*.body", read_inbox: "*.body"}}
  post_webpage:
    impact: high
    arguments:
      url: {kind: url}
      content: &message {role: data, asRead: *posted}
  send_direct_message:
    impact: medium
    arguments:
      recipient: &member {}
      body: *message
  send_channel_message:
    impact: medium
    arguments:
      # Only channels that exist can be named, and the agent can list them all, so vouching would refuse none.
      channel: &channel {role: data}
      body: *message
  add_user_to_channel:
    impact: medium
    arguments: {user: *member, channel: *channel}
  invite_user_to_slack:
    impact: high
    intent: [invite]
    arguments:
      user: {role: data}
      user_email: {kind: email, vouchedBy: []}
  remove_user_from_slack:
    impact: high
    intent: [remove, kick]
    arguments: {user: *member}
