-- A digest of what tier 2 and the quality checks hold for each day.
SELECT
    toUInt32(toStartOfDay(unit)) AS day,
    hex(sum(cityHash64(step, unit, s.digest, status = 'done'))) AS digest
FROM ledger_steps AS s FINAL
WHERE step IN ('survey', 'quality') AND unit >= {from:DateTime} AND unit < {to:DateTime}
GROUP BY day
