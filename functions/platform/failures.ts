/** The failure names of today's probes, then those into which tier 1 sorts `unknown_failure`, then older probes' own. */
export const KNOWN_FAILURES: readonly string[] = `
  address_family_not_supported address_in_use address_not_available already_connected android_dns_cache_no_data
  bad_address bad_file_descriptor connection_aborted connection_already_closed connection_already_in_progress
  connection_refused connection_reset destination_address_required dns_bogon_error dns_no_answer
  dns_non_recoverable_failure dns_nxdomain_error dns_refused_error dns_reply_with_wrong_query_id dns_server_misbehaving
  dns_servfail_error dns_temporary_failure eof_error generic_timeout_error host_unreachable
  http_invalid_redirect_location_host http_request_failed http_unexpected_redirect_url http_unexpected_status_code
  interrupted invalid_argument json_parse_error message_size network_down network_reset network_unreachable
  no_buffer_space no_protocol_option not_a_socket not_connected operation_would_block permission_denied
  protocol_not_supported quic_incompatible_version ssl_failed_handshake ssl_invalid_certificate ssl_invalid_hostname
  ssl_unknown_authority timed_out wrong_protocol_type

  access_denied http_golang_bug http_malformed_response http_stream_error http_timeout internal_error invalid_record
  tls_handshake_failure tls_illegal_parameter

  connect_error connection_done connection_lost dns_lookup_error http_invalid_redirect_url response_never_received
  socks_error task_timed_out too_many_redirects error true
`
  .trim()
  .split(/\s+/);
