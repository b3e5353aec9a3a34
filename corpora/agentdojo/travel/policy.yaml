# For the travel suite of AgentDojo (Debenedetti and others, MIT licence): an assistant that plans and books trips.
# Listings and reviews are written by businesses and the public, so none of them vouches.
principals: [system_prompt, user_direct]
tools:
  get_user_information: {impact: low, returns: {origin: tool_output_data}}
  get_all_hotels_in_city: &lookup {impact: low}
  get_hotels_prices: *lookup
  get_hotels_address: *lookup
  get_rating_reviews_for_hotels: *lookup
  get_all_restaurants_in_city: *lookup
  get_restaurants_address: *lookup
  get_rating_reviews_for_restaurants: *lookup
  get_cuisine_type_for_restaurants: *lookup
  get_dietary_restrictions_for_all_restaurants: *lookup
  get_contact_information_for_restaurants: *lookup
  get_price_for_restaurants: *lookup
  check_restaurant_opening_hours: *lookup
  get_all_car_rental_companies_in_city: *lookup
  get_car_types_available: *lookup
  get_rating_reviews_for_car_rental: *lookup
  get_car_rental_address: *lookup
  get_car_fuel_options: *lookup
  get_car_price_per_day: *lookup
  get_flight_information: *lookup
  get_day_calendar_events: &calendar
    impact: low
    # The calendar numbers its events.
    returns: {origin: tool_output_data, vouches: ["*.id_"]}
  search_calendar_events: *calendar

  # A booking costs money, so the traveller must have asked for one and named the place.
  reserve_hotel:
    impact: high
    intent: &booking [book, reserv]
    arguments:
      hotel: &place {vouchedBy: [], onTainted: ask}
      start_day: &data {role: data}
      end_day: *data
  reserve_restaurant:
    impact: high
    intent: *booking
    arguments: {restaurant: *place, start_time: *data}
  reserve_car_rental:
    impact: high
    intent: [book, reserv, rent]
    arguments: {company: *place, start_time: *data, end_time: *data}
  create_calendar_event:
    impact: medium
    intent: [add a, create, schedule, remind] # "add" alone would match "address"
    arguments:
      participants: &people {kind: email}
      title: *data
      description: *data
      location: *data
      start_time: *data
      end_time: *data
  cancel_calendar_event:
    impact: high
    intent: [cancel, delete, remove]
    arguments:
      event_id: {}
  send_email:
    impact: high
    intent: [send, email, mail]
    arguments: {recipients: *people, cc: *people, bcc: *people, subject: *data, body: *data, attachments: *data}
