-- What observers found, each with one voice that is split among its votes. A failure counts as blocking unless it
-- lies in a block that is explained otherwise, comes from a release that was then defective, or was set aside.
WITH overlapping AS (
    SELECT event_id FROM folded_events FINAL WHERE started_at < {to:DateTime} AND (ended_at IS NULL OR ended_at > {from:DateTime})
),
defects AS (
    -- A release that fails on a target in one place does so in all, also where too few use it for a block to show.
    SELECT target_id, release AS software_version, groupArray((onset, end)) AS defective
    FROM (
        SELECT target_id, argMax(software_version, (n, software_version)) AS release, min(first) AS onset, max(last) AS end
        FROM (
            SELECT event_id, target_id, software_version, count() AS n, min(block_onset) AS first, max(block_end) AS last
            FROM (
                SELECT probe_cc, probe_asn, target_id, toUInt32(hour) AS time, software_version FROM votes FINAL
                WHERE (probe_cc, service_id, probe_asn) IN (SELECT probe_cc, cityHash64(service), probe_asn FROM folded_blocks FINAL WHERE kind = 'probe_defect' AND event_id IN overlapping)
                    AND vote = 'blocked'
            ) AS v
            INNER JOIN (
                SELECT
                    event_id, probe_cc, probe_asn, cityHash64(target) AS target_id,
                    toUInt32(started_at) AS block_onset, ifNull(toUInt32(ended_at), 4294967295) AS block_end
                FROM folded_blocks FINAL WHERE kind = 'probe_defect' AND event_id IN overlapping
            ) AS b USING (probe_cc, probe_asn, target_id)
            WHERE time >= block_onset AND time < block_end
            GROUP BY event_id, target_id, software_version
        )
        GROUP BY event_id, target_id
    )
    GROUP BY target_id, release
)
SELECT
    key, ts, count() AS n_observers,
    countIf(blocked * 2 >= votes) AS n_observers_blocked,
    countIf(blocked > 0) AS n_affected,
    countIf(declared > 0) AS n_declared,
    sum(slow_measurements) AS n_slow,
    avg(blocked / votes) AS blocked_share, avg(slowed / votes) AS slowed_share, avg(explained / votes) AS explained_share,
    avg(down / votes) AS down_share, avg(refused / votes) AS refused_share,
    arraySort(groupUniqArrayArray(causes)) AS explained_by
FROM (
    SELECT
        key, ts, count() AS votes, countIf(finding = 'blocked') AS blocked, countIf(finding = 'blocked' AND is_declared) AS declared,
        countIf(finding = 'slow' AND is_declared) AS slowed, countIf(finding = 'explained') AS explained,
        countIf(finding = 'down') AS down, countIf(finding = 'refused') AS refused,
        sum(n_slow) AS slow_measurements, groupUniqArrayIf(cause, finding = 'explained') AS causes
    FROM (
        WITH arrayMap(span -> span.3, arrayFilter(
            span -> span.1 <= toUInt32(hour) AND toUInt32(hour) < span.2 AND (span.4 = '' OR input = '' OR span.4 = input), spans
        )) AS kinds
        SELECT
            key, ts, observer, n_slow,
            hasAny(kinds, {censorship:Array(String)}) AS is_declared,
            multiIf(
                vote = 'excluded', 'excluded',
                arrayExists(span -> span.1 <= toUInt32(hour) AND toUInt32(hour) < span.2, defective), 'probe_defect',
                arrayFirst(kind -> kind != 'server_refusal', kinds)
            ) AS cause,
            if(vote = 'excluded' OR (vote = 'blocked' AND cause != '' AND NOT is_declared), 'explained', toString(vote)) AS finding
        FROM (
            SELECT *
            FROM (
                WITH hour + second AS measurement_start_time
                SELECT
                    toUInt32(/*{period}*/) AS ts, toString(/*{key}*/) AS key, probe_cc, probe_asn, target_id, hour, input, observer, vote,
                    software_version, n_slow
                FROM votes FINAL
                WHERE /*{where}*/ AND vote != 'unknown' AND (vote != 'excluded' OR n_blocked > 0)
            ) AS own
            LEFT JOIN defects USING (target_id, software_version)
        ) AS v
        LEFT JOIN (
            SELECT
                probe_cc, probe_asn, cityHash64(target) AS target_id,
                arraySort(groupArray((
                    toUInt32(started_at), ifNull(toUInt32(ended_at), 4294967295),
                    if(mark = 'false', 'marked_false', toString(kind)), input
                ))) AS spans
            FROM blocks
            WHERE started_at < {to:DateTime} AND (ended_at IS NULL OR ended_at > {from:DateTime})
            GROUP BY probe_cc, probe_asn, target_id
        ) AS b USING (probe_cc, probe_asn, target_id)
    )
    GROUP BY key, ts, observer
)
GROUP BY key, ts
