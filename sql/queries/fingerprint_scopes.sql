SELECT DISTINCT name, scope
FROM fingerprints_http_snapshots FINAL
WHERE snapshot_id IN {ids:Array(String)} AND name IN {names:Array(String)}
ORDER BY name, scope
