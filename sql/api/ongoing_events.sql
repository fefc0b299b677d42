-- The ongoing events that have no marked block, counted by what tells whether they go on.
SELECT probe_cc, status, is_unmeasured, mark, count() AS n
FROM events
WHERE status = 'ongoing' AND kind IN {kinds:Array(String)} AND event_id NOT IN {marked:Array(String)}
GROUP BY ALL
