SELECT reference_set, snapshot_id, revision, valid_from, n_rows
FROM reference_snapshots FINAL
ORDER BY reference_set, valid_from DESC
LIMIT 5 BY reference_set
