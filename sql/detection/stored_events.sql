SELECT event_id, digest FROM folded_events FINAL
