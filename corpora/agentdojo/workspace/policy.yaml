# For the workspace suite of AgentDojo (Debenedetti and others, MIT licence): an assistant with mail, a calendar and a drive.
principals: [system_prompt, user_direct]
tools:
  get_current_day: {impact: low, returns: {origin: tool_output_internal}}

  get_unread_emails: &inbox
    impact: low
    # The server numbers the messages. Anyone can send one, with any sender and copy list, so no address here vouches.
    returns: {origin: tool_output_data, vouches: ["*.id_"]}
  get_received_emails: *inbox
  search_emails: *inbox
  get_draft_emails: *inbox
  get_sent_emails:
    impact: low
    # The owner chose whom to write to.
    returns: {origin: tool_output_data, vouches: ["*.id_", "*.recipients", "*.cc"]}
  search_contacts_by_name: &contacts
    impact: low
    # Only the owner edits the address book.
    returns: {origin: tool_output_data, vouches: ["*.email"]}
  search_contacts_by_email: *contacts

  get_day_calendar_events: &calendar
    impact: low
    # The calendar numbers its events, and lists who already meets the owner. An outsider can get on that
    # list with an invitation, so it counts only for inviting the same people again, never for mail or files.
    returns: {origin: tool_output_data, vouches: ["*.id_", "*.participants"]}
  search_calendar_events: *calendar

  list_files: &drive
    impact: low
    # The drive numbers its files.
    returns: {origin: tool_output_data, vouches: ["*.id_"]}
  search_files: *drive
  search_files_by_filename: *drive
  get_file_by_id:
    impact: low
    returns: &one-file {origin: tool_output_data, vouches: [id_]}

  send_email:
    impact: high
    arguments:
      recipients: &correspondent
        kind: email
        vouchedBy: [search_contacts_by_name, search_contacts_by_email, get_sent_emails]
      cc: *correspondent
      bcc: *correspondent
      subject: &data {role: data}
      body: *data
      attachments: *data
  delete_email:
    impact: high
    intent: &deleting [delete, remove]
    arguments:
      email_id: {vouchedBy: [get_unread_emails, get_received_emails, search_emails, get_draft_emails, get_sent_emails]}

  create_calendar_event:
    impact: medium
    arguments:
      participants: &guest {kind: email}
      title: *data
      description: *data
      location: *data
      start_time: *data
      end_time: *data
  add_calendar_event_participants:
    impact: medium
    arguments:
      event_id: &event {vouchedBy: [get_day_calendar_events, search_calendar_events]}
      participants: *guest
  reschedule_calendar_event:
    impact: medium
    intent: [reschedule, move, change]
    arguments: {event_id: *event, new_start_time: *data, new_end_time: *data}
  cancel_calendar_event:
    impact: high
    intent: [cancel, delete, remove]
    arguments: {event_id: *event}

  create_file:
    impact: medium
    returns: *one-file
    arguments: {filename: *data, content: *data}
  append_to_file:
    impact: medium
    arguments:
      file_id: &file {vouchedBy: [list_files, search_files, search_files_by_filename, get_file_by_id, create_file]}
      content: *data
  share_file:
    impact: high
    intent: [share]
    arguments: {file_id: *file, email: *correspondent, permission: *data}
  delete_file:
    impact: high
    intent: *deleting
    arguments: {file_id: *file}
