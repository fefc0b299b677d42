-- The objects that gave measurements to a start hour. A file with no key has no hour of arrival.
WITH arrivals AS (SELECT arrayJoin([arrival_hour, toDateTime(0, 'UTC')]) FROM ledger_hours WHERE start_hour = {hour:DateTime})
SELECT DISTINCT object_key, etag, location
FROM (
    SELECT object_key, etag FROM ledger_ingests FINAL WHERE arrival_hour IN arrivals AND has(start_hours, {hour:DateTime})
) AS reads
LEFT JOIN (SELECT object_key, location FROM ledger_objects FINAL WHERE arrival_hour IN arrivals) AS objects USING (object_key)
