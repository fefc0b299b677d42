-- The latest state of each of some blocks, unless it was withdrawn.
SELECT * FROM (
    SELECT * FROM event_detector_blocks FINAL
    WHERE probe_cc IN {countries:Array(String)} AND /*{which}*/
    ORDER BY day DESC LIMIT 1 BY block_id
)
WHERE NOT is_withdrawn
ORDER BY probe_cc, target, probe_asn, block_id
