-- Whether a block's site is in its event only because it failed with the others.
toBool((event_id, site) IN (SELECT event_id, arrayJoin(inferred_sites) FROM folded_events FINAL))
