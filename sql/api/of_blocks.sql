-- Whether one of an event's blocks covers a row of tier 2. False ones count only if the whole event is false.
target IN (SELECT target FROM folded_blocks WHERE probe_cc = /*{probe_cc}*/ AND event_id = /*{event_id}*/) AND NOT (/*{is_defective}*/) AND (measurement_id, target) IN (
    SELECT measurement_id, target
    FROM (
        SELECT measurement_id, target, cityHash64(target) AS target_id, probe_asn, cityHash64(target, input) AS page_id, toUInt32(measurement_start_time) AS time
        FROM analysis_web_measurement
        WHERE /*{where}*/ AND target IN (SELECT target FROM folded_blocks WHERE probe_cc = /*{probe_cc}*/ AND event_id = /*{event_id}*/)
    ) AS judged
    INNER JOIN (
        SELECT probe_asn,
/*{scope}*/
        FROM blocks WHERE probe_cc = /*{probe_cc}*/ AND event_id = /*{event_id}*/ AND (mark = 'false') = /*{is_false}*/
    ) AS own USING (target_id, probe_asn)
    WHERE
/*{covers}*/
)
