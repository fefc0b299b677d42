-- Whether a row of tier 2 lies in a period of one of an event's blocks. False ones count only if the whole event is false.
target IN (SELECT target FROM folded_blocks WHERE event_id = /*{event_id}*/) AND (measurement_id, target) IN (
    SELECT measurement_id, target
    FROM (
        SELECT measurement_id, target, toString(target) AS name, probe_asn, input, toUInt32(measurement_start_time) AS time
        FROM analysis_web_measurement
        WHERE /*{where}*/ AND target IN (SELECT target FROM folded_blocks WHERE event_id = /*{event_id}*/)
    ) AS judged
    INNER JOIN (
        SELECT target AS name, probe_asn, input AS page, toUInt32(started_at) AS onset, toUInt32(ended_at) AS end
        FROM blocks WHERE event_id = /*{event_id}*/ AND (mark = 'false') = /*{is_false}*/
    ) AS own USING (name, probe_asn)
    WHERE (page = '' OR page = input) AND time >= /*{from}*/ AND time < /*{to}*/
)
