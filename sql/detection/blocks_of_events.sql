SELECT * EXCEPT (scopes, day, row_version, is_deleted) FROM folded_blocks FINAL WHERE event_id IN {event_ids:Array(String)}
