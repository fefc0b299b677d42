-- The events to which a confirmation may apply. The view events decides, which is slow for all events at once.
WITH confirmed AS (SELECT event_id, probe_cc, sites FROM event_marks WHERE mark = 'confirmed')
SELECT DISTINCT event_id
FROM folded_events
LEFT ARRAY JOIN sites AS site
WHERE event_id IN (SELECT event_id FROM confirmed) OR (probe_cc, site) IN (SELECT probe_cc, name FROM confirmed LEFT ARRAY JOIN sites AS name)
