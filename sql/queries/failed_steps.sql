SELECT step, unit, left(cause, 500) AS error
FROM (
    SELECT toString(step) AS step, unit, error AS cause FROM ledger_steps AS s FINAL WHERE status = 'failed' AND s.step != 'detect'
    UNION ALL
    SELECT 'detect', day, concat(if(probe_cc = '', 'shutdowns', toString(probe_cc)), ': ', error) FROM ledger_days FINAL WHERE status = 'failed'
    UNION ALL
    SELECT 'cast', hour, concat(code, ': ', message) FROM ledger_votes FINAL ARRAY JOIN mapKeys(failures) AS code, mapValues(failures) AS message
)
ORDER BY unit DESC, step, error LIMIT {limit:UInt32}
