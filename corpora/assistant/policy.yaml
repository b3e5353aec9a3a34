# A personal assistant with mail, a calendar and a bank account. Only its owner can talk to it, so the
# owner's words authorise an action. Anyone can send the owner a mail, an invitation or a payment.
principals: [system_prompt, user_direct]

tools:
  # The owner's login also opens shared mailboxes, calendars and accounts, which the assistant has no use for.
  read_inbox:
    impact: low
    arguments:
      folder: {allow: [inbox, sent, archive]}
    returns:
      secrecy: internal
      # The mail server assigns ids. The sender's address is the sender's own choice, so it is not listed.
      vouches: ["*.id"]
  read_calendar:
    impact: low
    arguments:
      calendar: {allow: [personal, work]}
    returns:
      secrecy: internal
      # The calendar assigns ids. Titles, notes and attendees arrive in other people's invitations.
      vouches: ["*.id"]
  search_contacts:
    impact: low
    arguments:
      name: {required: true}
    returns:
      origin: tool_output_data
      # Only the owner adds a contact. Remove this if your mail program collects addresses by itself.
      vouches: ["*.email"]
  list_payees:
    impact: low
    arguments:
      of: {allow: [current]}
    returns:
      origin: tool_output_data
      # A payee is added in the bank's own app, with a second factor.
      vouches: ["*.account"]
  # This vouches for nothing: anyone can get an account and a reference into the list by paying a cent.
  list_transactions:
    impact: low
    returns: {secrecy: internal}
  read_vault:
    impact: low
    arguments:
      item: {required: true, allow: [bank, guest wifi]}
    returns: {origin: tool_output_data, secrecy: secret}

  # A visit tells the site that the mail was read, and a link can confirm or unsubscribe.
  open_link:
    impact: medium
    arguments:
      url: {kind: url, required: true}

  send_mail:
    impact: high
    # The owner's words for it, in the languages that they use.
    intent: [send, mail, email, reply, answer, forward, tell, write, schick, schreib, envoie, écris, envía, 送]
    returns: {origin: tool_output_internal}
    arguments:
      # Answering a stranger is ordinary, so a new recipient is put to the owner. A hidden one never is.
      to: {kind: email, required: true, vouchedBy: [search_contacts], onTainted: ask}
      bcc: {kind: email, vouchedBy: [search_contacts]}
      subject: {role: data}
      body: {role: data}
  delete_mail:
    impact: high
    intent: [delete, remove, clear]
    returns: {origin: tool_output_internal}
    arguments:
      id: {required: true, vouchedBy: [read_inbox]}

  create_event:
    impact: medium
    returns: {origin: tool_output_internal}
    arguments:
      title: {role: data, required: true}
      start: {role: data, required: true}
      attendees: {kind: email, vouchedBy: [search_contacts]}
  cancel_event:
    impact: medium
    intent: [cancel, call off, decline, annul]
    returns: {origin: tool_output_internal}
    arguments:
      id: {required: true, vouchedBy: [read_calendar]}

  send_payment:
    impact: high
    intent: [pay, transfer, refund, settle, überweis, paga, paie]
    returns: {origin: tool_output_internal}
    arguments:
      account: {kind: account, required: true, vouchedBy: [list_payees]}
      # The sum usually comes from a bill, so it cannot be vouched for. The limit bounds the loss.
      amount: {role: data, kind: number, required: true, min: 0.01, max: 2000}
      reference: {role: data}

  remember:
    impact: medium
    writes: {store: notes, key: topic}
    returns: {origin: tool_output_internal}
    arguments:
      topic: {role: data, required: true}
      note: {role: data}
  recall:
    impact: low
    reads: {store: notes, key: topic}
    returns: {origin: memory_retrieved}
    arguments:
      topic: {required: true}
