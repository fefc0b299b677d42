SELECT countIf(attempt = {attempt:String}) AS own, count() - own AS others
FROM analysis_staging WHERE reinterpretAsUInt8(unhex(substring(attempt, 1, 2))) = {slot:UInt8}
