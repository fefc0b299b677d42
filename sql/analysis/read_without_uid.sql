-- Whether an imported row is of a measurement that we read from a JSONL line, whose uid we had to make of its id.
(toUInt32(measurement_start_time), probe_cc, probe_asn, test_name, input) IN (
    SELECT toUInt32(measurement_start_time), probe_cc, probe_asn, test_name, input FROM analysis_web_measurement FINAL
    WHERE /*{in_hours}*/ AND row_version > 0 AND endsWith(measurement_uid, concat('_', measurement_id))
)
