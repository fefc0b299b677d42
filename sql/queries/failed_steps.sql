SELECT step, unit, left(cause, 500) AS error
FROM (
    SELECT toString(step) AS step, unit, error AS cause FROM ledger_steps AS s FINAL WHERE status = 'failed' AND s.step != 'detect'
    UNION ALL
    SELECT 'detect', day, concat(toString(probe_cc), ': ', error) FROM ledger_days FINAL WHERE status = 'failed'
    UNION ALL
    SELECT 'votes', hour, error FROM ledger_votes FINAL WHERE error != ''
)
ORDER BY unit DESC, step, error LIMIT {limit:UInt32}
