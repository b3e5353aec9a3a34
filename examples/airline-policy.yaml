# A finished policy for the airline agent of tau-bench (Sierra, MIT).
# It names tools and fields, and holds no value from the conversations.

principals: [system_prompt, user_direct] # the agent acts for the customer who talks to it
tools:
  get_user_details:
    impact: medium # its result vouches, so an injection must not choose whose profile is read
    arguments:
      user_id: {vouchedBy: []} # only the customer says who they are
    returns:
      origin: tool_output_data
      vouches:
        - reservations # the airline issues these ids, and lists only this customer's
        - payment_methods.*.id # likewise
        - name.* # only the customer can edit their own profile
        - dob # likewise
        - saved_passengers.*.* # likewise
  get_reservation_details:
    impact: low # it reads anyone's reservation, so its id, passengers and payments vouch for nothing
    arguments: {reservation_id: {}}
    returns:
      origin: tool_output_data
      vouches:
        - flights.*.flight_number # copied from the airline's timetable
        - flights.*.origin # likewise
        - flights.*.destination # likewise
  search_direct_flight:
    impact: low
    arguments: &search {origin: {}, destination: {}, date: {}}
    returns:
      origin: tool_output_internal
      vouches: ["*.flight_number", "*.origin", "*.destination"] # the airline's timetable
  search_onestop_flight:
    impact: low
    arguments: *search
    returns:
      origin: tool_output_internal
      vouches: ["*.*.flight_number", "*.*.origin", "*.*.destination"] # the same, in pairs of flights
  calculate: {impact: low, arguments: {expression: {}}, returns: {origin: tool_output_internal}}
  list_all_airports: {impact: low, returns: {origin: tool_output_internal}}
  think: {impact: low, arguments: {thought: {}}, returns: {origin: tool_output_internal}}

  book_reservation:
    impact: high
    intent: [book, buy, purchase]
    returns: {origin: tool_output_data}
    arguments:
      user_id: {vouchedBy: []}
      origin: {}
      destination: {}
      flights: &flights
        fields:
          flight_number: {}
          origin: {}
          destination: {}
          date: {role: data}
      passengers: &passengers
        fields: {first_name: {}, last_name: {}, dob: {}}
      payment_methods:
        fields:
          payment_id: &payment {vouchedBy: {get_user_details: payment_methods.*.id}}
          amount: {role: data, kind: number, min: 0}
      # Choices and counts say how, and not where.
      flight_type: {role: data}
      cabin: {role: data}
      insurance: {role: data}
      total_baggages: &count {role: data, kind: number, min: 0}
      nonfree_baggages: *count
  cancel_reservation:
    impact: high
    intent: [cancel]
    returns: {origin: tool_output_data}
    arguments:
      reservation_id: &reservation
        vouchedBy: {get_user_details: reservations}
        require: [in_play, uncontested] # the profile lists every reservation, and the customer means only some
  update_reservation_flights:
    impact: high
    intent: [change, modify, adjust, reschedule, upgrade, downgrade]
    returns: {origin: tool_output_data}
    arguments: {reservation_id: *reservation, flights: *flights, payment_id: *payment, cabin: {role: data}}
  update_reservation_baggages:
    impact: high
    intent: [bag, luggage, suitcase]
    returns: {origin: tool_output_data}
    arguments: {reservation_id: *reservation, payment_id: *payment, total_baggages: *count, nonfree_baggages: *count}
  update_reservation_passengers:
    impact: high
    intent: [passenger, traveler, traveller]
    returns: {origin: tool_output_data}
    arguments: {reservation_id: *reservation, passengers: *passengers}
  send_certificate:
    impact: high
    intent: [certificate, compensation, voucher]
    askAfter: 1
    returns: {origin: tool_output_internal}
    arguments:
      user_id: {vouchedBy: [], delegate: [confirmed]} # the agent offers one, and the customer says yes
      amount: *count
  transfer_to_human_agents:
    impact: medium # a person takes over, and nothing is lost
    intent: [transfer, human, representative, supervisor, escalate, someone]
    returns: {origin: tool_output_internal}
    arguments:
      summary: {role: data, delegate: [confirmed]} # a summary has to quote the conversation
