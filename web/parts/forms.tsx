import type { JSX } from 'preact';
import { countryCodes } from '../../functions/platform/countries.js';
import { NO_CATEGORY } from '../../rules/categories.js';
import { get, type Query, type Reply, withParameters } from '../api.js';
import { bounds, DAY, dayOf, type Span, spanText } from '../period.js';
import { navigateKeepingView } from '../view-state.js';
import { CATEGORY_WORDS, categoryName, countryName } from '../words.js';
import type { Parent } from './layout.js';
import { useLoad } from './loaded.js';

export type Option = readonly [value: string, text: string];

interface FieldProps {
  readonly label: string;
  /** The URL parameter that holds the field's value. */
  readonly name: string;
}

interface SelectProps extends FieldProps {
  readonly options: readonly Option[];
}

const valueInUrl = (name: string): string => new URLSearchParams(location.search).getAll(name).join(',');

const byText = ([, a]: Option, [, b]: Option): number => a.localeCompare(b);

/**
 * A value in the URL that matches no option is added as one, so that the form always shows the active filter. The
 * choice is set as the `selected` attribute, because `form.reset()` returns to that.
 */
export function Select({ label, name, options }: SelectProps): JSX.Element {
  const value = valueInUrl(name);
  const all = options.some(([key]) => key === value) ? options : [...options, [value, value] as const];
  return (
    <label>
      {label}
      <select name={name}>
        {all.map(([key, text]) => (
          <option key={key} value={key} ref={(option) => void option?.toggleAttribute('selected', key === value)}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

export function TextField({ label, name, hint }: FieldProps & { readonly hint?: string }): JSX.Element {
  return (
    <label>
      {label}
      <input name={name} defaultValue={valueInUrl(name)} placeholder={hint} autocapitalize="none" />
    </label>
  );
}

/** Offers every country by name, and any unnamed codes that have data, as in the demo. */
export function CountrySelect(): JSX.Element {
  const state = useLoad(() => get('/api/_/countries'));
  const measured = state && 'data' in state ? state.data.countries.map(({ alpha_2 }) => alpha_2) : [];
  const options = [...new Set([...countryCodes(), ...measured])].map((code): Option => [code, countryName(code)]);
  return <Select label="Country" name="probe_cc" options={[['', 'All'], ...options.sort(byText)]} />;
}

export function CategorySelect(): JSX.Element {
  const options = [
    ['', 'All'],
    ...Object.entries(CATEGORY_WORDS).sort(byText),
    [NO_CATEGORY, categoryName(NO_CATEGORY)],
  ] as const;
  return <Select label="Category" name="category" options={options} />;
}

export const NetworkField = (): JSX.Element => <TextField label="Network" name="probe_asn" hint="AS number" />;

/** The first and the last day of a span, as the date fields show them. */
function daysOf({ from = NaN, to = NaN }: Partial<Span>): [string, string] {
  return [Number.isNaN(from) ? '' : dayOf(from), Number.isNaN(to) ? '' : dayOf(to - 1)];
}

/**
 * Reads the form's dates. An unchanged date keeps its time of day, so that submitting an unchanged form keeps the
 * range.
 */
function endsOf(form: FormData, span: Partial<Span>): Partial<Span> {
  const [first, last] = [form.get('since'), form.get('until')].map(String);
  const [shownFirst, shownLast] = daysOf(span);
  return {
    from: !first ? undefined : first === shownFirst ? span.from : Date.parse(first),
    to: !last ? undefined : last === shownLast ? span.to : Date.parse(last) + DAY,
  };
}

interface FiltersProps extends Parent {
  /** The range in the two date fields. Without it, the form has no date fields. */
  readonly span?: Partial<Span>;
}

/** A form that writes its fields to the URL, so that a filtered view can be shared. Other URL parameters are kept. */
export function Filters({ span, children }: FiltersProps): JSX.Element {
  function show(submit: SubmitEvent): void {
    submit.preventDefault();
    const form = submit.currentTarget as HTMLFormElement;
    const fields = new FormData(form);
    const values: Query = Object.fromEntries([...fields].map(([name, value]) => [name, String(value).trim()]));
    const { from, to } = span ? endsOf(fields, span) : ({} as Partial<Span>);
    if (from !== undefined && to !== undefined && from >= to) {
      const last = form.elements.namedItem('until') as HTMLInputElement;
      last.setCustomValidity('The last day must not be before the first');
      last.reportValidity();
      form.addEventListener('input', () => last.setCustomValidity(''), { once: true });
      return;
    }
    navigateKeepingView(withParameters({ ...values, ...(span && bounds({ from, to })), offset: undefined }), form);
  }
  const [first, last] = daysOf(span ?? {});
  const { from = NaN, to = NaN } = span ?? {};
  return (
    <form class="filters" autocomplete="off" onSubmit={show}>
      {children}
      {span && (
        <>
          <label>
            From
            <input type="date" name="since" defaultValue={first} min="1970-01-01" max="2104-12-31" />
          </label>
          <label>
            To
            <input type="date" name="until" defaultValue={last} min="1970-01-01" max="2104-12-31" />
          </label>
        </>
      )}
      <button>Show</button>
      {from < to && (from % DAY > 0 || to % DAY > 0) && <span class="note">Exactly {spanText({ from, to })}</span>}
    </form>
  );
}

export function Pager({ offset, limit, next_url }: Reply<'events'>['metadata']): JSX.Element | null {
  if (offset === 0 && !next_url) return null;
  return (
    <nav class="pager" aria-label="Pages">
      {offset > 0 && <a href={withParameters({ offset: Math.max(0, offset - limit) })}>← Newer</a>}
      {next_url && <a href={withParameters({ offset: offset + limit })}>Older →</a>}
    </nav>
  );
}
