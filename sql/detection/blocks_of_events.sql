-- The stored blocks of some events, and of the events that some blocks were in.
SELECT * EXCEPT (row_version, is_deleted)
FROM folded_blocks FINAL
WHERE event_id IN {event_ids:Array(String)} OR event_id IN (SELECT event_id FROM folded_blocks FINAL WHERE block_id IN {ids:Array(String)})
