import { APPS } from '../rules/apps.js';
import { MECHANISMS } from '../rules/mechanisms.js';
import { listRules, type RuleListing } from '../rules/registry.js';
import { LAYERS } from '../rules/rule.js';
import { APP_SERVICES } from '../rules/services.js';
import { SERVICES } from '../rules/targets.js';

function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function ruleRow({ id, evidence, blocked, down, ok, verdict, mechanism, description }: RuleListing): string[] {
  if (evidence !== 'scored') return [`\`${id}\``, evidence === 'none' ? 'no evidence' : evidence, '', description];
  return [`\`${id}\``, `${blocked}, ${down}, ${ok}`, mechanism ? `${verdict}, \`${mechanism}\`` : verdict, description];
}

function appRows(): string[][] {
  return Object.entries(APPS).flatMap(([test, { parts }]) =>
    Object.entries(parts).map(([part, { needs, endpoints }]) => [
      `\`${test}/${part}\``,
      needs,
      endpoints
        .map(({ hostname, protocol, port, from, until }) =>
          [
            hostname === '' ? 'any bare address' : `\`${hostname ?? protocol}\``,
            port && `on port ${port}`,
            from && `from ${from}`,
            until && `until ${until}`,
          ]
            .filter(Boolean)
            .join(' '),
        )
        .join('; '),
    ]),
  );
}

/** The text of docs/rules.md. */
export function rulesPage(): string {
  return [
    '# Rules',
    '<!-- Written by `npm run generate` from rules/. -->',
    'On each endpoint and layer the first rule that matches wins. [Judgment](judgment.md) has the model, and `oonipipe rules --format json` the conditions. Where a rule names no mechanism, the failure does.',
    ...LAYERS.flatMap((layer) => [
      `## ${layer.toUpperCase()}`,
      table(
        ['Id', 'Blocked, down, ok', 'Verdict', 'When'],
        listRules()
          .filter((rule) => rule.layer === layer)
          .map(ruleRow),
      ),
    ]),
    '## Mechanisms',
    table(
      ['Mechanism', 'Meaning'],
      Object.entries(MECHANISMS).map(([name, words]) => [`\`${name}\``, words]),
    ),
    '## Apps',
    table(['Target', 'Needs', 'Endpoints'], appRows()),
    '## Services',
    table(
      ['Service', 'Category', 'Apps', 'Websites'],
      Object.entries(APP_SERVICES).map(([name, { category, apps, websites }]) => [
        name,
        category,
        apps.join(', '),
        websites.join(', '),
      ]),
    ),
    '## Sites with several hostnames',
    table(
      ['Site', 'Also'],
      Object.entries(SERVICES).map(([site, hostnames]) => [site, hostnames.join(', ')]),
    ),
  ].join('\n\n');
}
