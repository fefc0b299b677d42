-- Whether a row of tier 2 may not vote: the quality checks flagged it, an operator set it aside, or it is of a known defect of the probe.
(/*{defects}*/ OR measurement_id IN (
/*{set_aside}*/
) OR measurement_id IN (
    SELECT arrayJoin(measurement_ids) FROM faulty_measurements AS faulty FINAL
    WHERE faulty.is_excluded AND start_hour >= {from:DateTime} AND start_hour < {to:DateTime}
))
