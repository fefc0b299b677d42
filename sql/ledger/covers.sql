-- Whether the exclusion `e`, unless it is of an object, covers the measurement `m`.
measurement_start_time >= since AND measurement_start_time < until AND (country = '' OR country = m.probe_cc) AND multiIf(
    subject = 'network', toString(probe_asn) = value,
    subject = 'release', value = software_version OR value = concat(software_name, '/', software_version),
    value = toString(probe_id) OR value = session_id
)
