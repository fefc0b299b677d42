-- Of several reads of one content, the widest counts.
SELECT sum(n.1) AS read, sum(n.2) AS ingested, sum(n.3) AS unsupported, sum(n.4) AS filtered, sum(n.5) AS rejected
FROM (
    SELECT argMax((n_read, n_ingested, n_unsupported, n_filtered, n_rejected), (n_read - n_filtered, row_version)) AS n
    FROM ledger_ingests FINAL
    GROUP BY arrival_hour, object_key, etag
)
SETTINGS optimize_aggregation_in_order = 1
