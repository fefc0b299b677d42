SELECT * EXCEPT (row_version, is_deleted) FROM folded_events FINAL WHERE event_id IN {event_ids:Array(String)}
