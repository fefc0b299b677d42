-- The probe, or else the session, that made a measurement.
SELECT if(notEmpty(probe_id), toString(probe_id), session_id) AS value FROM measurements WHERE measurement_id = {measurement_id:String} LIMIT 1
