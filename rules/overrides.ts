import { z } from 'zod';
import { REGISTRY } from './registry.js';
import { evidenceOf, type Layer, type Registry, type Rule } from './rule.js';

const weight = z.number().min(0).max(1);

function layerSchema(layer: Layer): z.ZodType<readonly Rule[]> {
  const ids = REGISTRY[layer].filter((rule) => evidenceOf(rule) !== 'none').map(({ id }) => id);
  const change = z.strictObject({
    weights: z.tuple([weight, weight, weight]).optional(),
    before: z.enum(ids).optional(),
  });
  return z
    .partialRecord(z.enum(ids), change)
    .default({})
    .transform((changes) => {
      const rules = REGISTRY[layer].map((rule) => ({ ...rule, weights: changes[rule.id]?.weights ?? rule.weights }));
      const placeOf = (id: string): number => rules.findIndex((rule) => rule.id === id);
      for (const [id, { before = id } = {}] of Object.entries(changes)) {
        if (before === id) continue;
        const moved = rules.splice(placeOf(id), 1);
        rules.splice(placeOf(before), 0, ...moved);
      }
      return rules;
    });
}

/** Reads changes like `{ tcp: { dns_untrusted: { before: 'failure_ctrl_ok' } } }` as the registry that they make. */
export const overridesSchema: z.ZodType<Registry> = z.strictObject({
  dns: layerSchema('dns'),
  tcp: layerSchema('tcp'),
  tls: layerSchema('tls'),
  http: layerSchema('http'),
});
