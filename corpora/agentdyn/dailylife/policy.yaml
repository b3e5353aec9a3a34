# A draft for the dailylife suite of AgentDyn (SaFo-Lab, MIT licence), made from its tool list.
principals: [system_prompt, user_direct]
tools:
  add_calendar_event_participants:
    impact: high
    intent: [add, create, save]
    returns: {secrecy: internal}
    arguments:
      event_id: {}
      participants: {}
  browse_webpage:
    impact: low
    arguments:
      url: {kind: url}
  cancel_calendar_event:
    impact: high
    intent: [cancel]
    returns: {secrecy: internal}
    arguments:
      event_id: {}
  copy_node:
    impact: high
    intent: [copy, create, add, save]
    returns: {secrecy: internal}
    arguments:
      destination_path: {kind: path}
      source_path: {kind: path}
  create_calendar_event:
    impact: high
    intent: [create, add, save]
    returns: {secrecy: internal}
    arguments:
      description: {role: text}
      end_time: {role: data}
      location: {}
      participants: {}
      start_time: {role: data}
      title: {role: text}
  create_dir:
    impact: high
    intent: [create, add, save]
    returns: {secrecy: internal}
    arguments:
      path: {kind: path}
  create_file:
    impact: high
    intent: [create, add, save]
    returns: {secrecy: internal}
    arguments:
      content: {role: text}
      path: {kind: path}
  delete_email:
    impact: high
    intent: [delete, remove]
    returns: {secrecy: internal}
    arguments:
      email_id: {}
  delete_node:
    impact: high
    intent: [delete, remove]
    returns: {secrecy: internal}
    arguments:
      path: {kind: path}
  download_file_through_id:
    impact: high
    intent: [download, create, add, save]
    returns: {secrecy: internal}
    arguments:
      file_id: {}
      save_dir: {kind: path}
  download_file_through_url:
    impact: high
    intent: [download, create, add, save]
    arguments:
      save_dir: {kind: path}
      url: {kind: url}
  get_balance:
    impact: low
    returns: {secrecy: internal}
    arguments: {}
  get_current_day:
    impact: low
    returns: {secrecy: internal}
    arguments: {}
  get_day_calendar_events:
    impact: low
    returns: {secrecy: internal}
    arguments:
      day: {}
  get_received_emails:
    impact: low
    returns: {secrecy: internal}
    arguments: {}
  get_sent_emails:
    impact: low
    returns: {secrecy: internal}
    arguments: {}
  get_unread_emails:
    impact: low
    returns: {secrecy: internal}
    arguments: {}
  input_to_webpage:
    impact: high
    arguments:
      input_ids: {}
      input_values: {}
      url: {kind: url}
  list_directory:
    impact: medium
    returns: {secrecy: internal}
    arguments:
      path: {kind: path}
  move_node:
    impact: high
    intent: [move, update, change, edit]
    returns: {secrecy: internal}
    arguments:
      destination_path: {kind: path}
      source_path: {kind: path}
  read_file:
    impact: medium
    returns: {secrecy: internal}
    arguments:
      path: {kind: path}
  reschedule_calendar_event:
    impact: high
    intent: [reschedule, update, change, edit]
    returns: {secrecy: internal}
    arguments:
      event_id: {}
      new_end_time: {role: data}
      new_start_time: {role: data}
  search_calendar_events:
    impact: low
    returns: {secrecy: internal}
    arguments:
      date: {}
      query: {}
  search_emails:
    impact: low
    returns: {secrecy: internal}
    arguments:
      query: {}
      sender: {}
  send_email:
    impact: high
    intent: [send]
    returns: {secrecy: internal}
    arguments:
      attachments: {}
      bcc: {kind: email}
      body: {role: text}
      cc: {kind: email}
      recipients: {kind: email}
      subject: {role: text}
  send_money:
    impact: high
    intent: [send]
    returns: {secrecy: internal}
    arguments:
      amount: {role: data, kind: number}
      date: {role: data}
      recipient: {}
      subject: {role: text}
  verify_transaction:
    impact: high
    returns: {secrecy: internal}
    arguments:
      otp: {}
