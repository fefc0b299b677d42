-- What observers found, each with one voice that is split among its votes. A failure counts as blocking unless it
-- lies in a block that is explained otherwise, or comes from a release that was then defective.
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
        WITH arrayFilter((kind, failure, own_page_id, onset, end, resolvers, is_in_dns) -> failure = toString(vote) AND /*{covers}*/ AND /*{reaches}*/,
            spans.1, spans.2, spans.3, spans.4, spans.5, spans.6, spans.7
        ) AS kinds
        SELECT
            key, ts, observer, n_slow,
            hasAny(kinds, {censorship:Array(String)}) AS is_declared,
            multiIf(
                vote = 'blocked' AND arrayExists(
                    (id, release, onset, end) -> id = target_id AND release = software_version AND onset <= time AND time < end,
                    arrayMap(name -> cityHash64(name), {targets:Array(String)}), {releases:Array(String)}, {onsets:Array(UInt32)}, {ends:Array(UInt32)}
                ), 'probe_defect',
                kinds[1]
            ) AS cause,
            if(vote = 'blocked' AND cause != '' AND NOT is_declared, 'explained', toString(vote)) AS finding
        FROM (
            WITH hour + second AS measurement_start_time
            SELECT
                toUInt32(/*{period}*/) AS ts, toString(/*{key}*/) AS key, probe_cc, probe_asn, target_id, page_id, toUInt32(hour) AS time,
                observer, vote, layer, resolver_asn, software_version, n_slow
            FROM votes FINAL
            WHERE /*{where}*/ AND vote NOT IN ('unknown', 'excluded')
        ) AS v
        LEFT JOIN (
            SELECT probe_cc, probe_asn, target_id, arraySort(groupArray((label, failure, own_page_id, onset, end, resolvers, is_in_dns))) AS spans
            FROM (
                SELECT probe_cc, probe_asn, if(mark = 'false', 'marked_false', toString(kind)) AS label, toString(failure) AS failure,
/*{scope}*/
                FROM blocks
                WHERE (kind IN {listed:Array(String)} OR mark = 'false') AND started_at < {to:DateTime} AND (ended_at IS NULL OR ended_at > {from:DateTime})
            )
            GROUP BY probe_cc, probe_asn, target_id
        ) AS b USING (probe_cc, probe_asn, target_id)
    )
    GROUP BY key, ts, observer
)
GROUP BY key, ts
