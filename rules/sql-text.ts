/** A string of the registry as a SQL literal. Values from measurements never pass through here. */
export function literal(text: string): string {
  return `'${text.replace(/[\\']/g, '\\$&')}'`;
}

export function arrayOf(values: readonly (string | number)[]): string {
  return `[${values.map((value) => (typeof value === 'string' ? literal(value) : value)).join(', ')}]`;
}

/** The value of the first case whose condition holds. */
export function firstOf(cases: readonly (readonly [condition: string, value: string])[], otherwise: string): string {
  return `multiIf(${[...cases.flat(), otherwise].join(', ')})`;
}
