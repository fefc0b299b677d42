-- The measurements of a range that may vote: none that the quality checks flagged, and none of a known probe defect.
SELECT *
FROM measurement_votes
WHERE measurement_start_time >= {from:DateTime} AND measurement_start_time < {to:DateTime}
    AND NOT (/*{defects}*/)
    AND measurement_id NOT IN (
        SELECT arrayJoin(measurement_ids) FROM faulty_measurements FINAL
        WHERE is_excluded AND start_hour >= {from:DateTime} AND start_hour < {to:DateTime}
    )
