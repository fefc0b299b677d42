import type { JSX } from 'preact';
import { apiHref, fetchJson } from '../api.js';
import { exampleOf, loadSamples, type Samples } from '../examples.js';
import type { MenuEntry } from '../page.js';
import { Disclosure } from '../parts/disclosure.js';
import { Heading } from '../parts/layout.js';
import { Loaded } from '../parts/loaded.js';
import { Table } from '../parts/table.js';

export const menu: MenuEntry = { title: 'API', position: 80 };

interface Schema {
  readonly type?: string | readonly string[];
  readonly description?: string;
  readonly default?: unknown;
  readonly enum?: readonly string[];
  readonly anyOf?: readonly Schema[];
  readonly items?: Schema | false;
  readonly properties?: Readonly<Record<string, Schema>>;
}

interface Operation {
  readonly summary: string;
  readonly parameters: readonly {
    readonly name: string;
    readonly in: string;
    readonly required: boolean;
    readonly schema: Schema;
  }[];
  readonly responses: {
    readonly 200: { readonly content: { readonly 'application/json'?: { readonly schema: Schema } } };
  };
}

function typeOf({ type = 'any', anyOf, items, enum: values }: Schema): string {
  return (
    values?.join(' | ') ??
    anyOf?.map(typeOf).join(' | ') ??
    (items ? `list of ${typeOf(items)}` : [type].flat().join(' | '))
  );
}

function fieldRows({ properties = {}, items }: Schema, prefix = ''): string[][] {
  if (items) return fieldRows(items, prefix);
  return Object.entries(properties).flatMap(([name, field]) => [
    [prefix + name, typeOf(field), field.description ?? ''],
    ...fieldRows(field, `${prefix}${name}.`),
  ]);
}

interface RouteProps {
  readonly path: string;
  readonly operation: Operation;
  readonly samples: Samples;
}

function RouteDocs({ path, operation: { summary, parameters, responses }, samples }: RouteProps): JSX.Element {
  function send(submit: SubmitEvent): void {
    submit.preventDefault();
    const form = new FormData(submit.currentTarget as HTMLFormElement);
    const values = parameters.map(({ name, schema }) => {
      const text = String(form.get(name));
      return [name, schema.type === 'array' ? text.split(',').map((value) => value.trim()) : text];
    });
    location.assign(apiHref(path, Object.fromEntries(values)));
  }
  const values = exampleOf(parameters, samples);
  const example = values && apiHref(path, values);
  const rows = parameters.map(({ name, required, schema }) => [
    <code>{name}</code>,
    <input name={name} aria-label={name} required={required} placeholder={String(schema.default ?? '')} />,
    <>
      {typeOf(schema)}
      {schema.type === 'array' && ', here between commas'}
      {required && ', required'}
      <div class="note">{schema.description}</div>
    </>,
  ]);
  return (
    <Disclosure
      class="route"
      name={path}
      summary={
        <>
          <code>GET {path}</code> <span class="note">{summary}</span>
        </>
      }
    >
      {example && (
        <p class="example">
          Example:{' '}
          <a href={example}>
            <code>{example}</code>
          </a>
        </p>
      )}
      <form onSubmit={send}>
        <Table
          label={`Parameters of ${path}`}
          head={['Parameter', 'Value', 'Type']}
          rows={rows}
          empty="It takes no parameters."
        />
        <button>Send</button>
      </form>
      <Table
        label={`Reply of ${path}`}
        head={['Field of the reply', 'Type', 'Meaning']}
        rows={fieldRows(responses[200].content['application/json']?.schema ?? {})}
      />
    </Disclosure>
  );
}

export default function ApiDocs(): JSX.Element {
  return (
    <>
      <Heading title="API">
        <p class="lede">Read-only, with no key. It includes OONI’s v5 API, and the routes that OONI Explorer reads.</p>
        <p>
          This page is drawn from <a href="/openapi.json">the OpenAPI description</a>. Events are also an{' '}
          <a href="/api/v1/feed.atom">Atom feed</a>, which takes the filters of <code>events</code>. To give a list,
          repeat its parameter or put commas between its values. The examples use this server’s data.
        </p>
      </Heading>
      <Loaded
        load={() =>
          Promise.all([fetchJson<{ paths: Record<string, { get: Operation }> }>('/openapi.json'), loadSamples()])
        }
      >
        {([{ paths }, samples]) =>
          Object.entries(paths).map(([path, { get }]) => <RouteDocs path={path} operation={get} samples={samples} />)
        }
      </Loaded>
    </>
  );
}
