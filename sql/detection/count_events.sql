SELECT count() AS events FROM folded_events FINAL
