<!-- Laid over the configuration of ClickHouse's own package, as config.d/oonipipe.xml. -->
<clickhouse>
  <!-- Only the functions' security group can reach the instance, and only on the HTTP port. -->
  <listen_host replace="replace">0.0.0.0</listen_host>
  <mysql_port remove="remove"/>
  <postgresql_port remove="remove"/>
  <interserver_http_port remove="remove"/>

  <logger>
    <level>warning</level>
    <size>100M</size>
    <count>5</count>
  </logger>
  <send_crash_reports>
    <enabled>false</enabled>
  </send_crash_reports>

  <!-- The server's own log tables grow without end by default. The pipeline reads the last two days of this one. -->
  <query_log>
    <database>system</database>
    <table>query_log</table>
    <ttl>event_date + INTERVAL 14 DAY DELETE</ttl>
  </query_log>
  <asynchronous_insert_log remove="remove"/>
  <asynchronous_metric_log remove="remove"/>
  <background_schedule_pool_log remove="remove"/>
  <error_log remove="remove"/>
  <metric_log remove="remove"/>
  <opentelemetry_span_log remove="remove"/>
  <part_log remove="remove"/>
  <processors_profile_log remove="remove"/>
  <query_metric_log remove="remove"/>
  <query_thread_log remove="remove"/>
  <query_views_log remove="remove"/>
  <text_log remove="remove"/>
  <trace_log remove="remove"/>

  <access_control_improvements>
    <on_cluster_queries_require_cluster_grant>true</on_cluster_queries_require_cluster_grant>
    <select_from_system_db_requires_grant>true</select_from_system_db_requires_grant>
    <table_engines_require_grant>true</table_engines_require_grant>
  </access_control_improvements>
</clickhouse>
