-- For each target of these probe_defect events, the release with the most failures in its blocks.
SELECT target, argMax(software_version, (n, software_version)) AS release, min(first) AS onset, max(last) AS end
FROM (
    SELECT event_id, target, software_version, count() AS n, min(block_onset) AS first, max(block_end) AS last
    FROM (
        SELECT probe_cc, probe_asn, target, toUInt32(hour) AS time, software_version FROM votes FINAL
        WHERE vote = 'blocked' AND (probe_cc, service_id, probe_asn) IN (
            SELECT probe_cc, cityHash64(service), probe_asn FROM folded_blocks WHERE event_id IN {event_ids:Array(String)}
        )
    ) AS v
    INNER JOIN (
        SELECT event_id, probe_cc, probe_asn, target, toUInt32(started_at) AS block_onset, ifNull(toUInt32(ended_at), 4294967295) AS block_end
        FROM folded_blocks FINAL WHERE event_id IN {event_ids:Array(String)}
    ) AS b USING (probe_cc, probe_asn, target)
    WHERE time >= block_onset AND time < block_end
    GROUP BY event_id, target, software_version
)
GROUP BY event_id, target
ORDER BY sum(n) DESC, event_id, target
