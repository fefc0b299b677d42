import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { environmentOf } from '../../../cdk/environment.js';
import { loadConfig } from '../../../functions/platform/config.js';
import { scratchFolder } from '../../support/services.js';

function file(text: string) {
  const path = join(scratchFolder(), 'oonipipe.toml');
  writeFileSync(path, text);
  return path;
}

it('lays the environment over the file, and flags over both', () => {
  const CONFIG_FILE = file('\ufeff[archive]\r\nbucket = "file"\r\nregion = "file"\r\nlegacy_bucket = "file"\r\n');
  const { archive } = loadConfig(
    { CONFIG_FILE, ARCHIVE_REGION: 'environment', ARCHIVE_BUCKET: 'environment' },
    { archive: { bucket: 'flag' } },
  );
  expect(archive).toMatchObject({ bucket: 'flag', region: 'environment', legacy_bucket: 'file', sweep_hours: 6 });
});

it.each([
  ['[archive]\nbuckett = "x"', /archive.*buckett/],
  ['[archive]\nsweep_hours = "soon"', /archive\.sweep_hours/],
  ['bucket = "x"', /bucket: must be in a \[section\]/],
  ['[[alerts.subscriptions]]\nname = "desk"', /needs a slack_webhook_url or an sns_topic_arn/],
  ['[[alerts.subscriptions]]\nname = "desk"\nsns_topic_arn = "a"\n'.repeat(2), /two are called "desk"/],
  ['[[alerts.subscriptions]]\nsns_topic_arn = "a"', /name: is missing/],
  ['[archive]\nbucket = " "', /bucket: is empty/],
  ['[archive', /Cannot read CONFIG_FILE/],
])('names what is wrong in %j', (text, message) => {
  expect(() => loadConfig({ CONFIG_FILE: file(text) })).toThrow(message);
});

it('does not repeat a malformed URL, which may hold a password', () => {
  expect(() => loadConfig({ CLICKHOUSE_URL: 'clickhouse://me:hunter2@db' })).toThrow(/^(?!.*hunter2).*clickhouse\.url/);
  const unquoted = file('[clickhouse]\nurl = https://me:hunter2@db');
  expect(() => loadConfig({ CONFIG_FILE: unquoted })).toThrow(/^(?!.*hunter2).*line 2, column 7/s);
});

it("gives a function's settings back from the environment that the stack writes", () => {
  const config = loadConfig({
    CONFIG_FILE: file(`
      [archive]
      signed = true
      [[alerts.subscriptions]]
      name = "east africa"
      slack_webhook_url = "secretsmanager:desk"
      targets = ["https://News.example/", "signal/chat"]
      countries = ["ug", "KE"]`),
  });
  expect(config.alerts.subscriptions).toMatchObject([
    { countries: ['UG', 'KE'], targets: ['news.example', 'signal/chat'] },
  ]);
  expect(loadConfig(environmentOf(config, ['archive', 'alerts', 'aws']))).toEqual(config);
});

it('accepts the example file', () => {
  expect(loadConfig({ CONFIG_FILE: 'oonipipe.example.toml' }).aws.own_server).toBe(true);
});
