-- The measurements that got an unexpected address, at which neither the probe nor the control reached the site.
SELECT measurement_id FROM analysis_web_measurement FINAL
WHERE /*{in_hours}*/ AND mechanism = 'dns.injection.other' AND coalesce(top_tcp_failure, top_tls_failure) IS NOT NULL
    AND tcp_class != 'blocked' AND tls_class != 'blocked'
