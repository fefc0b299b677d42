SELECT sum(read) AS read, sum(rejected) AS rejected, countIf(last_status IN ('damaged', 'failed')) AS bad
FROM (
    SELECT sum(n_read) AS read, sum(n_rejected) AS rejected, argMax(status, row_version) AS last_status
    FROM ledger_ingests FINAL
    WHERE row_version >= {since:UInt64}
    GROUP BY object_key
)
