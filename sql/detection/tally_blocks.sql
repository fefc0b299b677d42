-- The stored blocks of some events, but for some that are being counted anew, as `events-tally.ts` describes them.
SELECT
    event_id, any(kind) AS kind, any(probe_cc) AS probe_cc, site, max(is_national) AS is_national,
    count() AS n_blocks, max(length(interval_starts)) AS n_intervals,
    sum(n_measurements) AS n_measurements, sum(n_failed) AS n_failed, sum(n_before) AS n_before, sum(n_failed_before) AS n_failed_before,
    min(started_at) AS started_at, min(detected_at) AS detected_at, max(last_detected_at) AS last_detected_at,
    max(last_blocked_at) AS last_blocked_at, max(last_measured_at) AS last_measured_at,
    max(ended_at) AS ended_at, max(end_detected_at) AS end_detected_at,
    groupArray(probe_asn) AS asns, groupArray(n_observers) AS observers,
    groupUniqArray(target) AS targets, groupUniqArray(input) AS inputs, groupUniqArray(mechanism) AS mechanisms,
    groupUniqArrayArray(layers) AS layers, groupUniqArrayArray(categories) AS categories,
    CAST(
        arraySlice(arraySort(block -> (-block.1, block.2), arrayZip(
            groupArray(n_failed), groupArray(block_id), groupArray(witness_before), groupArray(witness_during), groupArray(witness_after)
        )), 1, {witnesses:UInt8}),
        'Array(Tuple(n_failed UInt64, block_id String, witness_before String, witness_during String, witness_after String))'
    ) AS leading
FROM folded_blocks FINAL
WHERE probe_cc IN {countries:Array(String)} AND event_id IN {event_ids:Array(String)} AND block_id NOT IN {ids:Array(String)}
GROUP BY event_id, site, ended_at IS NULL
SETTINGS prefer_column_name_to_alias = 1
