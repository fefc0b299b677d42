-- When each of these events was last written, in seconds: its version is the database's clock.
SELECT event_id, max(row_version) / 1e6 AS written_at FROM folded_events WHERE event_id IN {event_ids:Array(String)} GROUP BY event_id
