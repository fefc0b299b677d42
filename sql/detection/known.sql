-- What a checkpoint knows of each country's services. Recent events are followed whatever they do, and a standing block
-- that has just ended may be back at the first failure. The other two lists are hashed as in `surprises.sql`: the
-- services with an open block of any kind, and those that are known to be blocked.
SELECT
    probe_cc,
    groupUniqArrayIf(toString(service_id), end_detected_at >= {recent:DateTime} OR (has_onset AND last_detected_at >= {recent:DateTime})) AS followed,
    groupUniqArrayIf(toString(cityHash64(probe_cc) + service_id), end_detected_at IS NULL) AS failing,
    groupUniqArrayIf(toString(cityHash64(probe_cc) + service_id), end_detected_at IS NULL AND (kind = 'blocking' OR NOT has_onset)) AS known
FROM (SELECT *, cityHash64(service) AS service_id FROM (/*{checkpoint}*/))
GROUP BY probe_cc
