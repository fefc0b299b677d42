-- The counts, sightings and witnesses of some blocks.
SELECT
    key, sum(measurements) AS n_measurements, sum(blocked) AS n_blocked, sum(failed) AS n_failed, sum(own) AS n_own,
    sum(measurements_before) AS n_before, sum(failed_before) AS n_failed_before, sum(own_before) AS n_own_before,
    uniqExactArray(observers) AS n_observers, uniqExactArray(own_observers) AS n_own_observers, uniqExactArray(sessions) AS n_sessions,
    sum(isp) AS n_isp_resolver, sum(isp_failed) AS n_isp_resolver_failed, sum(other) AS n_other_resolver, sum(other_failed) AS n_other_resolver_failed,
    max(last_failed) AS last_blocked_at, max(last_voted) AS last_measured_at, max(good_before) AS witness_before, max(good_after) AS witness_after,
    groupArrayIf((own_mechanism, own_layer, failed, first.1, first.2, first.3), shows_it) AS mechanisms,
    arraySlice(arraySort(pair -> (-pair.2, pair.1), arrayZip(sumMap(answers).1, sumMap(answers).2)), 1, {most_answers:UInt8}) AS forged,
    arraySlice(arraySort(groupArrayArray(firsts)), 1, /*{sample_size}*/) AS sample,
    uniqExactArray(failed_days) AS n_days,
    -- A block that hardly ever lets a measurement through has no schedule.
    if(n_own < 0.9 * n_measurements AND n_days > 1, sumMap(by_hour), ([], [], [])) AS week
FROM (
    WITH
        toUInt64(voted_at * 65536 + observer % 65536) AS order,
        (empty(resolvers) OR has(resolvers, resolver_asn)) AND (vote = 'ok' OR (vote = 'slow' AND how != 4)) AS is_good,
        is_during AND is_in_dns AND resolver_asn = probe_asn AS by_isp,
        is_during AND is_in_dns AND resolver_asn != 0 AND resolver_asn != probe_asn AS by_other
    SELECT
        key, is_during AND is_reached AND toInt8(vote) = how AS shows_it,
        -- Only votes tell a dead end from other wrong answers. A block names its mechanism as tier 2 does.
        if(shows_it, replaceOne(toString(mechanism), '.dead_end', '.other'), '') AS own_mechanism,
        if(shows_it, toString(layer), '') AS own_layer,
        sumIf(all_now, is_during) AS measurements, sumIf(blocked_now, is_during) AS blocked, sumIf(failures, is_during) AS failed,
        sumIf(own_failures, is_during) AS own, sumIf(own_failures, time < onset) AS own_before,
        sumIf(all_now, time < onset) AS measurements_before, sumIf(failures, time < onset) AS failed_before,
        groupUniqArrayIf(observer, is_during AND failures > 0) AS observers,
        groupUniqArrayIf(observer, is_during AND own_failures > 0) AS own_observers,
        groupUniqArrayIf(observer, is_during AND own_failures > 0 AND observer_kind != 'probe') AS sessions,
        sumIf(all_now, by_isp) AS isp, sumIf(blocked_now, by_isp AND layer = 'dns') AS isp_failed,
        sumIf(all_now, by_other) AS other, sumIf(blocked_now, by_other AND layer = 'dns') AS other_failed,
        sumMapIf([toString(address)], [toInt64(failures)], startsWith(own_mechanism, 'dns.injection') AND address != '') AS answers,
        groupArraySortedIf(/*{sample_size}*/)((voted_at, witness, own_mechanism, fingerprints_id), match(own_mechanism, {with_artefacts:String})) AS firsts,
        groupUniqArrayIf(intDiv(time, 86400), shows_it) AS failed_days,
        sumMapIf([toUInt8(hour_of_week)], [toUInt64(own_failures)], [toUInt64(all_now)], is_during) AS by_hour,
        maxIf(voted_at, shows_it) AS last_failed, maxIf(voted_at, toInt8(vote) >= 3) AS last_voted,
        argMinIf((witness, toString(address), address_asn), order, shows_it) AS first,
        argMaxIf(witness, order, is_good AND time < onset AND has_onset) AS good_before,
        -- An end can be declared by good votes in the very hour of the last failure.
        argMinIf(witness, if(time >= end, order, bitNot(order)), is_good AND time + 3600 >= end) AS good_after
    FROM (
/*{votes}*/
    )
    GROUP BY key, shows_it, own_mechanism, own_layer
)
GROUP BY key
SETTINGS prefer_column_name_to_alias = 1
