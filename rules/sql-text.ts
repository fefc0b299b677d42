/** A string of the registry as a SQL literal. Values from measurements never pass through here. */
export function literal(text: string): string {
  return `'${text.replace(/[\\']/g, '\\$&')}'`;
}

export function arrayOf(values: readonly (string | number)[]): string {
  return `[${values.map((value) => (typeof value === 'string' ? literal(value) : value)).join(', ')}]`;
}
