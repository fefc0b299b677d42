SELECT * FROM (
    SELECT * EXCEPT (row_version, is_deleted), /*{digest}*/ AS folded_from FROM event_detector_blocks FINAL
    PREWHERE probe_cc IN {countries:Array(String)} AND block_id IN {ids:Array(String)}
    ORDER BY day DESC
    LIMIT 1 BY block_id
)
WHERE NOT is_withdrawn
