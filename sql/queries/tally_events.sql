-- What cannot be summed over the blocks of an event: its observers, and the schedule of those of its networks that may have one.
SELECT
    key, uniqExactIf(observer, own_failures > 0) AS n_observers,
    uniqExactIf(observer, own_failures > 0 AND observer_kind != 'probe') AS n_sessions,
    uniqExactIf(intDiv(time, 86400), may_recur AND own_failures > 0) AS n_days,
    sumMapIf([toUInt8(hour_of_week)], [toUInt64(own_failures)], [toUInt64(all_now)], may_recur) AS week
FROM (
    SELECT *, (key, probe_asn) IN (
        SELECT id, asn FROM system.one ARRAY JOIN {recurring_keys:Array(String)} AS id, {recurring_asns:Array(UInt32)} AS asn
    ) AS may_recur
    FROM (
/*{votes}*/
    )
)
GROUP BY key
SETTINGS prefer_column_name_to_alias = 1
