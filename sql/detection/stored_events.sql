SELECT event_id, digest FROM folded_events FINAL WHERE event_id IN {event_ids:Array(String)}
