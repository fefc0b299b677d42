-- A measurement that an exclusion covers, from which its probe can be found again without being named.
SELECT min(measurement_uid) AS uid FROM measurement_uids WHERE measurement_id IN (
/*{excluded}*/
)
