-- The measurements of some families. Those that share their circumstances share a row, which keeps the reply small.
SELECT
    probe_cc, probe_asn, resolver_asn, software_version, setup, outcome, mechanism,
    groupArray(family) AS families,
    groupArray(target) AS targets,
    groupArray(toUInt32(hour) + second) AS times,
    groupArray(observer) AS observers
FROM hourly_votes AS v FINAL
ARRAY JOIN
    v.families AS family, v.targets AS target, seconds AS second, v.observers AS observer, countries AS probe_cc, probe_asns AS probe_asn,
    resolver_asns AS resolver_asn, software_versions AS software_version, setups AS setup, outcomes AS outcome, mechanisms AS mechanism
WHERE hour >= {from:DateTime} AND hour < {to:DateTime} AND shard = {shard:UInt8}
    AND family IN {families:Array(UInt32)} AND outcome != 'down'
GROUP BY ALL
