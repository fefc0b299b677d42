-- The counts, sightings and witnesses of some blocks. Their votes are found by target, so that no alias can lose them.
-- A block covers the votes on its target and network, or on its page, from its onset to its end. Its own failures are
-- those among them that it reaches: see `reaches` in `functions/detection/model/block.ts`.
SELECT
    block_id, sum(measurements) AS n_measurements, sum(blocked) AS n_blocked, sum(failed) AS n_failed,
    uniqExactArray(observers) AS n_observers, sum(measurements_before) AS n_before, sum(failed_before) AS n_failed_before,
    max(last_failed) AS last_blocked_at, max(last_voted) AS last_measured_at, max(good_before) AS witness_before, max(good_after) AS witness_after,
    groupArrayIf((own_mechanism, own_layer, failed, first_witness), is_own) AS mechanisms
FROM (
    WITH
        start >= onset AND start < end AS is_during,
        [slow, refused, blocked_now][how - 3] AS failures,
        empty(resolvers) OR has(resolvers, resolver_asn) AS is_reached,
        is_reached AND (vote = 'ok' OR (vote = 'slow' AND how != 4)) AS is_good
    SELECT
        block_id, is_during AND is_reached AND toInt8(vote) = how AND (is_in_dns OR layer != 'dns') AS is_own,
        if(is_own, toString(mechanism), '') AS own_mechanism, if(is_own, toString(layer), '') AS own_layer,
        sumIf(all_now, is_during) AS measurements, sumIf(blocked_now, is_during) AS blocked, sumIf(failures, is_during) AS failed,
        sumIf(all_now, start < onset) AS measurements_before, sumIf(failures, start < onset) AS failed_before,
        groupUniqArrayIf(observer, is_during AND failures > 0) AS observers,
        maxIf(time, is_own) AS last_failed, maxIf(time, toInt8(vote) >= 3) AS last_voted,
        argMinIf(witness, order, is_own) AS first_witness,
        argMaxIf(witness, order, is_good AND start < onset AND has_onset) AS good_before,
        -- An end can be declared by good votes in the very hour of the last failure.
        argMinIf(witness, if(start >= end, order, bitNot(order)), is_good AND start + 3600 >= end) AS good_after
    FROM (
        SELECT
            toString(v.probe_cc) AS probe_cc, probe_asn, target_id, page_id, is_page, toUInt32(hour) AS start, start + second AS time,
            observer, vote, layer, mechanism, resolver_asn, witness, n_measurements AS all_now, n_blocked AS blocked_now, n_slow AS slow,
            n_refused AS refused, toUInt64(time * 65536 + observer % 65536) AS order
        FROM votes AS v FINAL
        -- The target follows from the sort key, so this is safe before FINAL.
        PREWHERE v.probe_cc IN {countries:Array(String)} AND hour >= {from:DateTime} AND hour < {to:DateTime} AND target_id + probe_asn IN (
            SELECT cityHash64(name) + asn FROM system.one ARRAY JOIN {target:Array(String)} AS name, {probe_asn:Array(UInt32)} AS asn
        )
    ) AS counted
    INNER JOIN (
        SELECT
            block_id, probe_cc, probe_asn, cityHash64(target) AS target_id, page, cityHash64(target, page) AS own_page_id,
            3 + indexOf(['slow', 'refused', 'blocked'], failure) AS how, resolvers, is_in_dns, has_onset, onset, end, horizon
        FROM system.one
        ARRAY JOIN
            {block_id:Array(String)} AS block_id, {probe_cc:Array(String)} AS probe_cc, {probe_asn:Array(UInt32)} AS probe_asn,
            {target:Array(String)} AS target, {page:Array(String)} AS page, {failure:Array(String)} AS failure,
            {resolvers:Array(Array(UInt32))} AS resolvers, {is_in_dns:Array(Bool)} AS is_in_dns, {has_onset:Array(Bool)} AS has_onset,
            {onset:Array(UInt32)} AS onset, {end:Array(UInt32)} AS end, {horizon:Array(UInt32)} AS horizon
    ) AS wanted USING (probe_cc, probe_asn, target_id)
    WHERE if(page = '', NOT is_page, page_id = own_page_id) AND start + {before:UInt32} >= onset AND start < horizon
    GROUP BY block_id, is_own, own_mechanism, own_layer
)
GROUP BY block_id
SETTINGS prefer_column_name_to_alias = 1
