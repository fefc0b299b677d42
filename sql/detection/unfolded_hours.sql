-- The hours whose votes were cast since the blocks were last counted, with the ledger's version now and then.
SELECT toUInt32(hour) AS start, row_version AS version, toUInt64OrZero(last_digest) AS counted
FROM (SELECT hour, row_version FROM ledger_votes FINAL) AS casts
LEFT JOIN (SELECT unit AS hour, s.digest AS last_digest FROM ledger_steps AS s FINAL WHERE step = 'count') AS counts USING hour
WHERE version != counted
