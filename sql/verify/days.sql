-- The days of arrival from which anything was read, newest first. Files whose names give no time make day zero.
-- An object that was read again may count twice, which only makes a slice smaller.
SELECT toUnixTimestamp(toStartOfDay(arrival_hour)) AS day, sum(n_ingested + n_unsupported) AS measurements
FROM ledger_ingests GROUP BY day ORDER BY day DESC
