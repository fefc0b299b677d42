SELECT
    reference_set AS set, argMax(s.snapshot_id, s.valid_from) AS snapshot_id, argMax(s.revision, s.valid_from) AS revision,
    argMax(s.source, s.valid_from) AS source, max(s.valid_from) AS valid_from, argMax(n_rows, s.valid_from) AS rows, count() AS snapshots
FROM reference_snapshots AS s FINAL
GROUP BY reference_set
