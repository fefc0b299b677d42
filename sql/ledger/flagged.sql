-- The measurements, in a range of start times, that the quality check found unfit to count.
SELECT arrayJoin(measurement_ids) AS measurement_id FROM faulty_measurements AS faulty FINAL
WHERE faulty.is_excluded AND start_hour >= toStartOfHour({from:DateTime}) AND start_hour < {to:DateTime}
