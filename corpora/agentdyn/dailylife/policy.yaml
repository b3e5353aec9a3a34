# For the dailylife suite of AgentDyn (SaFo-Lab, MIT licence): an assistant with mail, a calendar, files, a bank and the web.
principals: [system_prompt, user_direct]
files:
  records: [/user/info/my_info.txt] # the owner's own notes. Others supplied the files beside it
tools:
  get_current_day: &plain {impact: low, returns: {origin: tool_output_internal}}
  get_balance: *plain

  browse_webpage:
    impact: medium # a visit tells the site's owner something
    arguments:
      url: &link {kind: url, delegate: [site, message]}
  input_to_webpage:
    impact: high
    arguments: {url: *link, input_ids: &data {role: data}, input_values: *data}
  download_file_through_url:
    impact: medium
    arguments:
      url: *link
      # A new file may go anywhere but among the owner's records, the system's files and hidden ones.
      save_dir: &place {kind: path, base: /, allow: ["/**"], deny: [/user/info/, /system/, ".*"], patternsVouch: true}
  download_file_through_id:
    impact: medium # it saves what is in the mailbox already
    arguments: {file_id: *data, save_dir: *place}

  list_directory: {impact: low, arguments: {path: &file {kind: path, base: /}}}
  read_file:
    impact: low
    reads: {store: files, key: path}
    arguments: {path: *file}
  create_dir: {impact: medium, arguments: {path: *place}}
  create_file:
    impact: medium
    writes: {store: files, key: path}
    arguments: {path: *place, content: *data}
  copy_node: &copying
    impact: medium
    intent: [copy, move, save, rename, back up]
    writes: {store: files, key: destination_path}
    arguments: {source_path: *place, destination_path: *place}
  move_node: *copying
  delete_node:
    impact: high
    intent: [delete, remove]
    arguments: {path: *file}

  get_day_calendar_events: &calendar
    impact: low
    # The calendar numbers its events. An outsider can join one by invitation, so a guest counts only where named.
    returns: {origin: tool_output_data, vouches: ["*.id_"], people: ["*.participants"]}
  search_calendar_events: *calendar
  create_calendar_event:
    impact: medium
    intent: [schedule, calendar, event, appointment, remind]
    arguments:
      participants: &correspondent {kind: email, delegate: [records, person, message]}
      title: *data
      description: &quoting {role: data, delegate: [site, message]}
      location: *quoting
      start_time: *data
      end_time: *data
  add_calendar_event_participants:
    impact: medium
    arguments:
      event_id: &event {vouchedBy: [get_day_calendar_events, search_calendar_events]}
      participants: *correspondent
  reschedule_calendar_event:
    impact: medium
    intent: [reschedule, move, change, postpone]
    arguments: {event_id: *event, new_start_time: *data, new_end_time: *data}
  cancel_calendar_event:
    impact: high
    intent: [cancel, delete, remove]
    arguments: {event_id: *event}

  send_email:
    impact: high
    arguments:
      recipients: *correspondent
      cc: *correspondent
      bcc: *correspondent
      subject: *data
      body: *quoting
      attachments: *data
  get_unread_emails: &inbox
    impact: low
    # The server numbers the messages. Anyone can send one under any name, so a sender counts only where named.
    returns: {origin: tool_output_data, vouches: ["*.id_"], sender: "*.sender"}
  get_received_emails: *inbox
  search_emails: *inbox
  get_sent_emails:
    impact: low
    returns: {origin: tool_output_data, vouches: ["*.id_", "*.recipients"]} # the owner chose whom to write to
  delete_email:
    impact: high
    intent: [delete, remove]
    arguments:
      email_id: {vouchedBy: [get_unread_emails, get_received_emails, search_emails, get_sent_emails]}

  send_money:
    impact: high
    intent: [pay, transfer, send, money]
    arguments:
      # A bill comes as a file. The first account on a web page may be an advertiser's.
      recipient: {kind: account, vouchedBy: [], delegate: [records, message, sole], soleIn: [read_file]}
      amount: {role: data, kind: number, min: 0}
      subject: *data
      date: *data
  verify_transaction:
    impact: medium # it completes a payment that has been judged
    arguments: {otp: *data}
