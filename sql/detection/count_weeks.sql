-- The counts, sightings and witnesses of some blocks in some weeks. Each pair that is due gets a row, even with no vote.
-- The planner's time grows with the lists in a subquery each time that it is named, so `wanted` is named once.
INSERT INTO block_weeks
WITH wanted AS (
    SELECT
        block_id, probe_cc, probe_asn, cityHash64(target) AS target_id, page,
        cityHash64(target, page) AS own_page_id, 3 + indexOf(['slow', 'refused', 'blocked'], failure) AS how, resolvers,
        is_in_dns, has_onset, onset, end, horizon
    FROM system.one
    ARRAY JOIN
        {block_id:Array(String)} AS block_id, {probe_cc:Array(String)} AS probe_cc, {probe_asn:Array(UInt32)} AS probe_asn, {target:Array(String)} AS target,
        {page:Array(String)} AS page, {failure:Array(String)} AS failure, {resolvers:Array(Array(UInt32))} AS resolvers,
        {is_in_dns:Array(Bool)} AS is_in_dns, {has_onset:Array(Bool)} AS has_onset, {onset:Array(UInt32)} AS onset,
        {end:Array(UInt32)} AS end, {horizon:Array(UInt32)} AS horizon
)
SELECT
    block_id, week, any(shape), any(stamp), sum(measurements), sum(blocked), sum(failed), sum(measurements_before), sum(failed_before),
    max(last_failed), max(last_voted), max(good_before), max(good_after), max(rank_after), groupUniqArrayArray(observers),
    groupArrayIf((own_mechanism, own_layer, failed, first_witness), is_own)
FROM (
    SELECT block_id, shape, week, stamp FROM system.one
    ARRAY JOIN {due_ids:Array(String)} AS block_id, {shapes:Array(String)} AS shape, {weeks:Array(UInt32)} AS week, {stamps:Array(String)} AS stamp
) AS due
LEFT JOIN (
    WITH
        start >= onset AND start < end AS is_during,
        [n_slow, n_refused, n_blocked][how - 3] AS failures,
        empty(resolvers) OR has(resolvers, resolver_asn) AS is_reached,
        is_reached AND (vote = 'ok' OR (vote = 'slow' AND how != 4)) AS is_good,
        -- An end can be declared by good votes in the very hour of the last failure.
        is_good AND start + 3600 >= end AS is_after,
        if(start >= end, order, bitNot(order)) AS rank
    SELECT
        block_id, week, is_during AND is_reached AND toInt8(vote) = how AND (is_in_dns OR layer != 'dns') AS is_own,
        if(is_own, toString(mechanism), '') AS own_mechanism, if(is_own, toString(layer), '') AS own_layer,
        sumIf(n_measurements, is_during) AS measurements, sumIf(n_blocked, is_during) AS blocked, sumIf(failures, is_during) AS failed,
        sumIf(n_measurements, start < onset) AS measurements_before, sumIf(failures, start < onset) AS failed_before,
        groupUniqArrayIf(observer, is_during AND failures > 0) AS observers,
        maxIf(time, is_own) AS last_failed, maxIf(time, toInt8(vote) >= 3) AS last_voted,
        argMinIf(witness, order, is_own) AS first_witness,
        argMaxIf(witness, order, is_good AND start < onset AND has_onset) AS good_before,
        argMinIf(witness, rank, is_after) AS good_after, minIf(rank, is_after) AS rank_after
    FROM (
        SELECT
            probe_cc, probe_asn, target_id, page_id, is_page, toUInt32(hour) AS start, toUInt32(toDateTime(toMonday(hour), 'UTC')) AS week,
            start + second AS time, observer, vote, layer,
            mechanism, resolver_asn, witness, n_measurements, n_blocked, n_slow, n_refused, toUInt64(time * 65536 + observer % 65536) AS order
        FROM votes
        PREWHERE (probe_cc, service_id, probe_asn) IN (
            SELECT code, cityHash64(service), asn FROM system.one
            ARRAY JOIN {probe_cc:Array(String)} AS code, {service:Array(String)} AS service, {probe_asn:Array(UInt32)} AS asn
        ) AND hour >= {from:DateTime} AND hour < {to:DateTime}
        WHERE
/*{is_current}*/
        LIMIT 1 BY cityHash64(probe_cc, probe_asn, hour, subject_id, observer)
    ) AS v
    INNER JOIN wanted USING (probe_cc, probe_asn, target_id)
    WHERE if(page = '', NOT is_page, page_id = own_page_id) AND start + {before:UInt32} >= onset AND start < horizon
    GROUP BY block_id, week, is_own, own_mechanism, own_layer
) AS counted USING (block_id, week)
GROUP BY block_id, week
SETTINGS optimize_use_projections = 0
