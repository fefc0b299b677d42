-- Any user may read all of this.
SELECT
    filesystemAvailable() AS free_bytes,
    (SELECT toUInt64(ifNull(sum(total_bytes), 0)) FROM system.tables WHERE database = currentDatabase() AND engine LIKE '%MergeTree') AS own_bytes,
    (SELECT any(value) IN ('1', 'true') FROM system.settings WHERE name = 'cloud_mode') AS is_cloud,
    (
        SELECT groupArray([toUInt64(checked_at), d.free_bytes]) FROM ledger_disk AS d
        WHERE host = hostName() AND checked_at >= {now:DateTime} - INTERVAL 7 DAY AND checked_at <= {now:DateTime}
    ) AS samples
