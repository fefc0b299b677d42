-- The days of arrival from which anything was read, newest first. Files whose names give no time make day zero.
SELECT DISTINCT toUnixTimestamp(toStartOfDay(arrival_hour)) AS day FROM ledger_ingests ORDER BY day DESC
