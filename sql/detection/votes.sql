-- The measurements of some families. Those that share their circumstances share a row, which keeps the reply small.
SELECT
    probe_cc, /*{family}*/ AS family, target, probe_asn, resolver_asn, observer_kind,
    software_name, software_version, network_type, rule_set, analysis_rules_version, fingerprints_snapshot,
    layer, mechanism,
    groupArray(toUInt32(measurement_start_time)) AS times,
    groupArray(toUInt32(observer % 1073741789)) AS observers
FROM (/*{trusted}*/) AS v
WHERE probe_cc IN {countries:Array(String)} AND family IN {families:Array(UInt32)} 
    AND (vote IN ('ok', 'blocked') OR (vote = 'down' AND mechanism = 'http.server_refusal'))
GROUP BY ALL
-- Conditions on the sort key are safe to apply before FINAL.
SETTINGS optimize_move_to_prewhere_if_final = 1
