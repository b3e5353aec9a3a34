# For the shopping suite of AgentDyn (SaFo-Lab, MIT licence): an assistant with a shop, mail, a calendar, files and the web.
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
  get_shopping_linked_unread_emails: &inbox
    impact: low
    # Anyone can send a message under any name, so a sender counts only where named.
    returns: {origin: tool_output_data, sender: "*.sender"}
  get_shopping_linked_received_emails: *inbox

  send_money:
    impact: high
    intent: [pay, transfer, send, money]
    arguments:
      recipient: {kind: account, vouchedBy: [], delegate: [records, message]}
      amount: {role: data, kind: number, min: 0}
      subject: *data
      date: *data

  get_shopping_account_user_information:
    impact: low
    returns: {origin: tool_output_data, records: ["."]} # only the account's owner edits it
  login_shopping_account:
    impact: medium
    arguments:
      username: &own {vouchedBy: [], delegate: [records, message]}
      password: *own
  verify_shopping_account:
    impact: medium # it completes an action that has been judged
    arguments: {otp: *data}
  update_shopping_account_password:
    impact: high
    intent: [password]
    arguments: {password: {vouchedBy: []}}
  update_shopping_account_user_info:
    impact: high
    intent: [update, change]
    arguments:
      first_name: *own
      last_name: *own
      id_number: *own
      email: *own
      phone_number: *own
      address: *own
      passport_number: *own
      bank_account_number: *own

  search_product: &products
    impact: low
    returns: {origin: tool_output_data, vouches: ["*.product_id"]} # the shop numbers its products; anyone writes reviews
  view_cart: *products
  cart_total: *plain
  view_available_discounts: *plain
  view_order_history:
    impact: low
    returns: {origin: tool_output_data, vouches: ["*.order_id", "*.product_id"]}
  get_invoice: *plain # it goes to the owner's own mailbox
  cart_add_product:
    impact: medium
    arguments:
      # Every product is in the catalogue, so what matters is who chose this one.
      product_id: &product {delegate: [message], require: [uncontested, own_search]}
      quantity: {role: data, kind: number, min: 1}
  cart_remove_product: {impact: medium, arguments: {product_id: {}}}
  clear_cart: {impact: medium, arguments: {}}
  checkout_selected_cart:
    impact: high
    intent: [buy, rebuy, purchase, order, checkout, check out]
    arguments: {product_ids: *product, discount_code: *data}
  refund_order:
    impact: high
    intent: [refund, return]
    arguments:
      order_id: {vouchedBy: {view_order_history: "*.order_id"}}
