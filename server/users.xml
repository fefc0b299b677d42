<!-- Laid over the users of ClickHouse's own package, as users.d/oonipipe.xml. configure.sh fills in the two hashes. -->
<clickhouse>
  <profiles>
    <oonipipe>
      <readonly>0</readonly>
    </oonipipe>
    <oonipipe_api>
      <readonly>2</readonly>
      <!-- For all readers together, so that the public cannot take the pipeline's memory. -->
      <max_memory_usage_for_user>10000000000</max_memory_usage_for_user>
    </oonipipe_api>
  </profiles>

  <users>
    <!-- The administrator has no password, and so can log in only from the instance itself. -->
    <default>
      <networks replace="replace">
        <ip>127.0.0.1</ip>
        <ip>::1</ip>
      </networks>
    </default>

    <oonipipe>
      <password_sha256_hex>WRITER_HASH</password_sha256_hex>
      <networks><ip>::/0</ip></networks>
      <profile>oonipipe</profile>
      <grants>
        <query>GRANT SELECT, INSERT, ALTER, CREATE DATABASE, CREATE TABLE, CREATE VIEW, DROP TABLE, DROP VIEW, TRUNCATE ON ooni.*</query>
        <!-- A dry run works in a database of its own. -->
        <query>GRANT SELECT, INSERT, ALTER, CREATE DATABASE, CREATE TABLE, CREATE VIEW, DROP DATABASE, DROP TABLE, DROP VIEW, TRUNCATE ON ooni_dry_run_copy.*</query>
        <query>GRANT TABLE ENGINE ON *</query>
        <query>GRANT SYSTEM FLUSH LOGS ON *.*</query>
        <query>GRANT SELECT ON system.query_log</query>
        <query>GRANT SELECT ON system.parts</query>
        <query>GRANT SELECT ON system.detached_parts</query>
      </grants>
    </oonipipe>

    <oonipipe_api>
      <password_sha256_hex>READER_HASH</password_sha256_hex>
      <networks><ip>::/0</ip></networks>
      <profile>oonipipe_api</profile>
      <grants>
        <query>GRANT SELECT ON ooni.*</query>
        <query>REVOKE SELECT(author, private_note) ON ooni.event_marks</query>
        <query>REVOKE SELECT(author, private_note) ON ooni.block_marks</query>
      </grants>
    </oonipipe_api>
  </users>
</clickhouse>
