-- An entry by the uid in it or, as with a post, by the name of its file.
SELECT object_key, member, line, cause, detail
FROM rejected_input FINAL
WHERE measurement_uid = {uid:String} OR extract(if(member = '', object_key, member), '([^/]*)[.](?:post|json)$') = {uid:String}
ORDER BY object_key, member, line
LIMIT 1
