import { runWindow } from '../../cli/local/pipeline.js';
import { loadDemoReference } from '../../cli/demo-reference.js';
import { tinyVisits } from '../../cli/synthetic/demo-world.js';
import { rawMeasurement } from '../../cli/synthetic/measurement.js';
import { createApp, readOnlySettings } from '../../functions/api/app.js';
import { openDatabase } from '../../functions/platform/database/open.js';
import { parseTime } from '../../functions/platform/time.js';
import { exclude } from '../../functions/queries/exclusions.js';
import { folderWith } from './reference.js';
import { scratchFolder, testServices } from './services.js';

export const HOSTILE = {
  hostname: '<img src=x onerror=window.pwned=1>.example',
  title: '=HYPERLINK("x") </td><script>window.pwned=1</script>',
  header: 'javascript:window.pwned=1//"><img src=x onerror=window.pwned=1>',
};

/**
 * The app over a small world: the tiny archive's event, announced just now, with a hostile page among its measurements,
 * one bad line, an exclusion, a candidate blockpage, and a second event, of imported rows, whose hostname is hostile.
 */
export async function publishedWorld() {
  const now = () => parseTime('2026-03-09T00:30');
  const measurements = tinyVisits().map((visit) => rawMeasurement(visit) as any);
  const { response } = measurements[1].test_keys.requests[0];
  response.body = `<html><title>${HOSTILE.title.replaceAll('<', '&lt;')}</title></html>`;
  response.headers = { Location: HOSTILE.header };
  delete response.headers_list;
  const lines = [...measurements.map((measurement) => JSON.stringify(measurement)), '{"cut'];
  const folder = folderWith({ 'raw/20260308/23/XA/webconnectivity/all.jsonl': lines.join('\n') });
  const services = await testServices({ paths: [folder], now }, { telemetry: { prometheus: true } });
  await loadDemoReference(services, scratchFolder());
  const imported = Array.from({ length: 96 }, (_, index) => ({
    measurement_uid: `imported/${index}`,
    measurement_start_time: new Date((now() - 9 * 3600 + index * 300) * 1000).toISOString(),
    domain: HOSTILE.hostname,
    input: `@SUM(1);=1+1`,
    test_name: 'web_connectivity',
    probe_cc: 'XB',
    probe_asn: 64500,
    probe_as_org_name: HOSTILE.title,
    dns_ok: 1,
    ...(index < 60 ? { tcp_ok: 1 } : { tcp_blocked: 0.75, top_tcp_failure: 'generic_timeout_error' }),
  }));
  await services.db.insert('analysis_web_measurement', imported);
  await exclude(services.db, { subject: 'network', value: '1', range: { from: 0, to: 1 }, reason: HOSTILE.header }, 1);
  await runWindow(services);
  const odd = { hour: now() - 5400, probe_cc: 'XA', kind: 'page', value: HOSTILE.title };
  await services.db.insert(
    'oddities',
    ['a', 'b', 'c'].map((name) => ({
      ...odd,
      measurement_id: name,
      measurement_uid: name,
      hostname: `${name}.example`,
    })),
  );

  const readOnly = await openDatabase(services.config.clickhouse, readOnlySettings(services.config));
  const app = createApp({ ...services, db: readOnly });
  return { services, readOnly, app, measurements, hostileUid: measurements[1].measurement_uid as string };
}
