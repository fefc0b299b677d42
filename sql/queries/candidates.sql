-- Sites are told apart by the word before their public suffix, so that one owner's many names and countries count once.
WITH
    cityHash64(if(isIPv4String(hostname), hostname, firstSignificantSubdomain(hostname))) AS owner,
    cityHash64(probe_cc, kind, value) AS sight,
    hour >= {from:DateTime} AND hour < {to:DateTime} AND (empty({countries:Array(String)}) OR probe_cc IN {countries:Array(String)}) AS is_chosen
SELECT
    probe_cc, kind, value, uniqExact(owner) AS n_sites, uniqExact(probe_asn) AS n_networks, count() AS n_measurements,
    min(hour) AS first_seen_at, max(hour) AS last_seen_at, min(detail) AS first_detail, max(detail) AS last_detail,
    if(min(address) = max(address), min(address), '') AS only_address, avg(is_challenge) > 0.5 AS met_challenges,
    if(countIf(title != '') * 2 > count(), maxIf(title, title != ''), '') AS some_title,
    arraySort(groupUniqArrayArray(fingerprints)) AS matched,
    arraySlice(arraySort(groupUniqArray(probe_asn)), 1, {most:UInt8}) AS asns,
    -- The latest measurement of each site.
    arraySlice(maxMap([hostname], [measurement_uid]).1, 1, {most:UInt8}) AS sites,
    arraySlice(maxMap([hostname], [measurement_uid]).2, 1, {witnesses:UInt8}) AS witnesses
FROM oddities FINAL
WHERE is_chosen
    -- Most mismatches occur on only one site. Drop them before the costly columns are aggregated.
    AND sight IN (
        SELECT sight FROM oddities WHERE is_chosen
        GROUP BY sight HAVING uniqUpTo(2)(owner) >= least({least_sites:UInt32}, 3)
    )
    AND measurement_id NOT IN (
/*{set_aside}*/
    )
GROUP BY probe_cc, kind, value
HAVING n_sites >= {least_sites:UInt32}
ORDER BY n_sites DESC, n_networks DESC, kind, n_measurements DESC, probe_cc, value
LIMIT {limit:UInt32}
