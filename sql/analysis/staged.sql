SELECT /*{unpacked}*/ FROM analysis_staging WHERE attempt = {attempt:String} AND /*{sees_staged}*/ AND /*{sees_tier_1}*/
