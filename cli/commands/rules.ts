import type { Command } from 'commander';
import { listRules } from '../../rules/registry.js';
import { RULE_SET_ID } from '../../rules/rule-set-id.js';
import { type Layer, LAYERS } from '../../rules/rule.js';
import { choiceOption, type Format, formatOption } from '../options.js';
import { print, printJson } from '../terminal.js';

export function define(command: Command): void {
  command
    .addOption(choiceOption('--layer <layer>', 'only the rules of this layer', LAYERS))
    .addOption(formatOption())
    .action(({ layer, format }: { layer?: Layer; format: Format }) => {
      const rule_set = RULE_SET_ID;
      const rules = listRules().filter((rule) => layer === undefined || rule.layer === layer);
      if (format === 'json') return printJson(rules.map((rule) => ({ ...rule, rule_set })));
      print(`Rule set ${rule_set}. On each endpoint and layer, the first rule that matches wins.`);
      for (const rule of rules) {
        const weights = `${rule.class}: blocked ${rule.blocked}, down ${rule.down}, ok ${rule.ok}`;
        print();
        print(`${rule.layer}.${rule.id} (${rule.evidence === 'scored' ? weights : `evidence: ${rule.evidence}`})`);
        print(`  ${rule.description}`);
      }
    });
}
