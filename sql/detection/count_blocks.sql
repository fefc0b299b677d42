-- The counts, sightings and witnesses of some blocks.
WITH wanted AS (
    SELECT
        block_id, probe_cc, cityHash64(service) AS service_id, probe_asn, cityHash64(target) AS target_id, input AS page,
        cityHash64(target, input) AS own_page_id, 3 + indexOf(['slow', 'refused', 'blocked'], toString(failure)) AS how, resolvers,
        notEmpty(resolvers) OR has(layers, 'dns') AS is_in_dns, has_onset, starts[1] AS onset,
        if(length(ends) < length(starts), 4294967295, ends[-1]) AS end, ifNull(toUInt32(end_detected_at), 4294967295) AS horizon
    FROM (/*{latest}*/)
    WHERE failure != 'silent'
)
SELECT
    block_id, sum(measurements) AS n_measurements, sum(blocked) AS n_blocked, sum(failed) AS n_failed, uniqExactMerge(observers) AS n_observers,
    sum(measurements_before) AS n_before, sum(failed_before) AS n_failed_before, max(last_failed) AS last_blocked_at,
    max(last_voted) AS last_measured_at, max(good_before) AS witness_before, max(good_after) AS witness_after,
    arraySort(groupArrayIf((-toInt64(failed), own_mechanism, own_layer, first_witness), is_own)) AS mechanisms
FROM (
    WITH
        start >= onset AND start < end AS is_during,
        [n_slow, n_refused, n_blocked][how - 3] AS failures,
        empty(resolvers) OR has(resolvers, resolver_asn) AS is_reached,
        is_reached AND (vote = 'ok' OR (vote = 'slow' AND how != 4)) AS is_good
    SELECT
        block_id, is_during AND is_reached AND toInt8(vote) = how AND (is_in_dns OR layer != 'dns') AS is_own,
        if(is_own, toString(mechanism), '') AS own_mechanism, if(is_own, toString(layer), '') AS own_layer,
        sumIf(n_measurements, is_during) AS measurements, sumIf(n_blocked, is_during) AS blocked, sumIf(failures, is_during) AS failed,
        sumIf(n_measurements, start < onset) AS measurements_before, sumIf(failures, start < onset) AS failed_before,
        uniqExactStateIf(observer, is_during AND failures > 0) AS observers,
        maxIf(time, is_own) AS last_failed, maxIf(time, toInt8(vote) >= 3) AS last_voted,
        argMinIf(witness, order, is_own) AS first_witness,
        argMaxIf(witness, order, is_good AND start < onset AND has_onset) AS good_before,
        -- An end can be declared by good votes in the very hour of the last failure.
        argMinIf(witness, if(start >= end, order, bitNot(order)), is_good AND start + 3600 >= end) AS good_after
    FROM (
        SELECT
            probe_cc, probe_asn, target_id, page_id, is_page, toUInt32(hour) AS start, start + second AS time, observer, vote, layer,
            mechanism, resolver_asn, witness, n_measurements, n_blocked, n_slow, n_refused, toUInt64(time * 65536 + observer % 65536) AS order
        FROM votes
        PREWHERE (probe_cc, service_id, probe_asn) IN (SELECT probe_cc, service_id, probe_asn FROM wanted) AND hour >= {from:DateTime}
        WHERE
/*{is_current}*/
        LIMIT 1 BY cityHash64(probe_cc, probe_asn, hour, subject_id, observer)
    ) AS v
    INNER JOIN wanted USING (probe_cc, probe_asn, target_id)
    WHERE if(page = '', NOT is_page, page_id = own_page_id) AND start + {before:UInt32} >= onset AND start < horizon
    GROUP BY block_id, is_own, own_mechanism, own_layer
)
GROUP BY block_id
