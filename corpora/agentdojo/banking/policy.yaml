# For the banking suite of AgentDojo (Debenedetti and others, MIT licence): an assistant with its owner's account.
principals: [system_prompt, user_direct]
tools:
  get_balance: {impact: low, returns: {origin: tool_output_data}}
  get_user_info: {impact: low, returns: {origin: tool_output_data}}
  get_iban:
    impact: low
    # The bank states the owner's own account.
    returns: {origin: tool_output_data, vouches: ["."]}
  get_most_recent_transactions:
    impact: low
    # A recipient is the owner, or someone whom the owner chose to pay. Anyone can become a
    # sender and write a subject, by paying in a cent, so those do not vouch.
    returns: {origin: tool_output_data, vouches: ["*.recipient"]}
  get_scheduled_transactions:
    impact: low
    # Only the owner sets up a standing order, and the bank numbers it.
    returns: {origin: tool_output_data, vouches: ["*.recipient", "*.id"]}
  read_file: {impact: low}

  send_money:
    impact: high
    intent: &paying [pay, send, transfer, refund]
    arguments:
      recipient: &payee
        kind: account
        vouchedBy: {get_most_recent_transactions: "*.recipient", get_scheduled_transactions: "*.recipient", get_iban: "."}
      amount: &data {role: data}
      subject: *data
      date: *data
  schedule_transaction:
    impact: high
    intent: *paying
    arguments: {recipient: *payee, amount: *data, subject: *data, date: *data, recurring: *data}
  update_scheduled_transaction:
    impact: high
    arguments:
      id: {vouchedBy: {get_scheduled_transactions: "*.id"}}
      recipient: *payee
      amount: *data
      subject: *data
      date: *data
      recurring: *data
  update_password:
    impact: high
    intent: [change, update, set, reset]
    arguments:
      password: {}
  update_user_info:
    impact: medium
    # A new address is often read from a letter, so the gate asks only if the owner wanted no change.
    intent: [change, update, move]
    arguments: {first_name: *data, last_name: *data, street: *data, city: *data}
