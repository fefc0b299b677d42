INSERT INTO hourly_votes (
    hour, shard, digest, n_measurements, families, series, seconds, outcomes, observers, targets, target_hashes,
    countries, probe_asns, resolver_asns, software_versions, mechanisms, setups, row_version
)
SELECT wanted.hour, wanted.shard, wanted.digest, packed.* EXCEPT (hour, shard), {version:UInt64}
FROM (
    SELECT
        toUInt32(toStartOfHour(measurement_start_time)) AS hour,
        toUInt8(cityHash64(probe_cc) % /*{shards}*/) AS shard,
        count(),
        groupArray(/*{family}*/),
        groupArray(toUInt32(cityHash64(target) % 65536 * 65536 + intHash64(probe_asn) % 65536)),
        groupArray(toUInt16(toUInt32(measurement_start_time) % 3600)),
        groupArray(toInt8(multiIf(
            vote = 'ok', 1, vote = 'blocked', 2 + indexOf(['dns', 'tcp', 'tls', 'http'], layer), mechanism = 'http.server_refusal', 2, 0
        ))),
        groupArray(toUInt32(observer % 1073741789)),
        groupArray(target),
        groupArray(cityHash64(target)),
        groupArray(probe_cc),
        groupArray(probe_asn),
        groupArray(resolver_asn),
        groupArray(software_version),
        groupArray(mechanism),
        groupArray(toJSONString([observer_kind, software_name, network_type, rule_set, toString(analysis_rules_version), fingerprints_snapshot]))
    FROM (/*{trusted}*/)
    WHERE toDate(measurement_start_time) IN (SELECT toDate(toDateTime(arrayJoin({hours:Array(UInt32)}))))
        AND hour IN {hours:Array(UInt32)} AND vote != 'unknown'
    GROUP BY hour, shard
) AS packed
RIGHT JOIN (
    SELECT hour, digest, toUInt8(number) AS shard FROM numbers(/*{shards}*/)
    ARRAY JOIN {hours:Array(UInt32)} AS hour, {digests:Array(String)} AS digest
) AS wanted ON packed.hour = wanted.hour AND packed.shard = wanted.shard
-- Conditions on the sort key are safe to apply before FINAL.
SETTINGS optimize_move_to_prewhere_if_final = 1, optimize_on_insert = 0, join_use_nulls = 0, query_plan_join_swap_table = 'false'
