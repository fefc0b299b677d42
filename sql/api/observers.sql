-- What observers found, each with one voice that is split among its votes. A failure counts as blocking unless it
-- lies in a block that is explained otherwise, or comes from a release that was then defective. The period 1 is the whole range.
SELECT
    {keys:Array(String)}[row] AS key, nullIf(period, 1) AS ts, count() AS n_observers,
    countIf(blocked * 2 >= votes) AS n_observers_blocked,
    countIf(blocked > 0) AS n_affected,
    countIf(declared > 0) AS n_declared,
    sum(slow_measurements) AS n_slow,
    avg(blocked / votes) AS blocked_share, avg(slowed / votes) AS slowed_share, avg(explained / votes) AS explained_share,
    avg(down / votes) AS down_share, avg(refused / votes) AS refused_share,
    arrayMap(bit -> {causes:Array(String)}[bit], bitPositionsToArray(groupBitOr(causes))) AS explained_by
FROM (
    -- There are nearly as many groups as votes, so keys and sums are all small numbers.
    SELECT
        row, arrayJoin(periods) AS period, count() AS votes, countIf(is_failure) AS blocked, countIf(is_failure AND is_declared) AS declared,
        countIf(vote = 'slow' AND is_declared) AS slowed, countIf(cause > 0) AS explained,
        countIf(vote = 'down') AS down, countIf(vote = 'refused') AS refused,
        sum(n_slow) AS slow_measurements, groupBitOrIf(bitShiftLeft(toUInt32(1), cause), cause > 0) AS causes
    FROM (
        WITH arrayFilter((kind, failure, own_page_id, onset, end, resolvers, is_in_dns) -> failure = toString(vote) AND /*{covers}*/ AND /*{reaches}*/,
            spans.1, spans.2, spans.3, spans.4, spans.5, spans.6, spans.7
        ) AS kinds
        SELECT
            row, periods, observer, vote, n_slow,
            hasAny(kinds, {censorship:Array(String)}) AS is_declared,
            if(vote != 'blocked' OR is_declared, 0, indexOf({causes:Array(String)}, if(
                arrayExists(
                    (id, release, onset, end) -> id = target_id AND release = software_version AND onset <= time AND time < end,
                    arrayMap(name -> cityHash64(name), {targets:Array(String)}), {releases:Array(String)}, {onsets:Array(UInt32)}, {ends:Array(UInt32)}
                ), 'probe_defect', kinds[1]
            ))) AS cause,
            vote = 'blocked' AND cause = 0 AS is_failure
        FROM (
            WITH hour + second AS measurement_start_time
            SELECT
                [/*{periods}*/] AS periods, probe_cc, probe_asn, page_id, toUInt32(hour) AS time,
                transform(toString(/*{key}*/), {keys:Array(String)}, arrayEnumerate({keys:Array(String)}), toUInt32(0)) AS row,
                -- A vote that worked is in no block, so it need not find any.
                if(vote IN ('blocked', 'slow'), votes.target_id, 0) AS target_id,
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
                WHERE /*{places}*/ AND (kind IN {listed:Array(String)} OR mark = 'false') AND started_at < {to:DateTime} AND (ended_at IS NULL OR ended_at > {from:DateTime})
            )
            GROUP BY probe_cc, probe_asn, target_id
        ) AS b USING (probe_cc, probe_asn, target_id)
    )
    GROUP BY row, period, observer
)
GROUP BY row, period
