import type { JSX } from 'preact';
import type { Events } from '../api.js';
import { DAY, iso, type Span } from '../period.js';
import type { Parent } from './layout.js';

interface FieldProps {
  readonly label: string;
  readonly name: string;
  readonly value: string | undefined;
}

interface SelectProps extends FieldProps {
  readonly options: readonly (readonly [value: string, text: string])[];
}

export function Select({ label, name, value, options }: SelectProps): JSX.Element {
  return (
    <label>
      {label}
      <select name={name}>
        {options.map(([key, text]) => (
          <option value={key} selected={key === (value ?? '')}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

export function DateField({ label, name, value }: FieldProps): JSX.Element {
  return (
    <label>
      {label}
      <input type="date" name={name} defaultValue={value?.slice(0, 10)} />
    </label>
  );
}

/** Its fields become the page's address, so a filtered view can be shared. */
export function Filters({ span, children }: Parent & { readonly span?: Span }): JSX.Element {
  return (
    <form class="filters">
      {children}
      {span && <DateField label="From" name="since" value={iso(span.from)} />}
      {span && <DateField label="Before" name="until" value={iso(Math.ceil(span.to / DAY) * DAY)} />}
      <button>Show</button>
    </form>
  );
}

export function Pager({ offset, limit, next_url }: Events['metadata']): JSX.Element | null {
  function at(start: number): string {
    const query = new URLSearchParams(location.search);
    query.set('offset', String(Math.max(0, start)));
    return `?${query}`;
  }
  if (offset === 0 && !next_url) return null;
  return (
    <nav class="pager" aria-label="Pages">
      {offset > 0 && <a href={at(offset - limit)}>← Newer</a>}
      {next_url && <a href={at(offset + limit)}>Older →</a>}
    </nav>
  );
}
