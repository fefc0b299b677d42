-- Whether tier 5 has been emptied, to rebuild it.
SELECT (SELECT count() FROM event_detector_blocks) > 0 AND ((SELECT count() FROM folded_blocks) = 0 OR (SELECT count() FROM folded_events) = 0) AS is_emptied
