SELECT event FROM former_events FINAL WHERE event_id = {event_id:String}
