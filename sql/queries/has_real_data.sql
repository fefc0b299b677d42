-- The demo's countries have user-assigned codes, and its reference data comes from its own folder.
SELECT
    (SELECT count() FROM measurements WHERE probe_cc NOT IN ('XA', 'XB', 'XC'))
    + (SELECT count() FROM analysis_web_measurement WHERE probe_cc NOT IN ('XA', 'XB', 'XC'))
    + (SELECT count() FROM reference_snapshots WHERE NOT endsWith(source, 'demo/reference')) > 0 AS found
