import type { JSX } from 'preact';
import { fetchJson, href } from '../api.js';
import { Heading } from '../parts/layout.js';
import { Loaded } from '../parts/loaded.js';
import { Table } from '../parts/table.js';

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
    readonly 200: { readonly content: { readonly 'application/json': { readonly schema: Schema } } };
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

function RouteDocs({
  path,
  operation: { summary, parameters, responses },
}: {
  readonly path: string;
  readonly operation: Operation;
}): JSX.Element {
  function send(submit: SubmitEvent): void {
    submit.preventDefault();
    const form = new FormData(submit.currentTarget as HTMLFormElement);
    const query = parameters.filter((each) => each.in === 'query').map(({ name }) => [name, String(form.get(name))]);
    location.assign(
      href(
        path.replace(/\{(\w+)\}/, (_, name: string) => encodeURIComponent(String(form.get(name)))),
        Object.fromEntries(query),
      ),
    );
  }
  const rows = parameters.map(({ name, required, schema }) => [
    <code>{name}</code>,
    <input name={name} aria-label={name} required={required} placeholder={String(schema.default ?? '')} />,
    <>
      {typeOf(schema)}
      {required && ', required'}
      <div class="note">{schema.description}</div>
    </>,
  ]);
  return (
    <details class="route">
      <summary>
        <code>GET {path}</code> <span class="note">{summary}</span>
      </summary>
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
        rows={fieldRows(responses[200].content['application/json'].schema)}
      />
    </details>
  );
}

export function ApiDocs(): JSX.Element {
  return (
    <>
      <Heading title="API">
        <p class="lede">Read-only, with no key. It includes the six routes of OONI’s v5 API.</p>
        <p>
          This page is drawn from <a href="/openapi.json">the OpenAPI description</a>. Events are also an{' '}
          <a href="/api/v1/feed.atom">Atom feed</a>, which takes <code>probe_cc</code>.
        </p>
      </Heading>
      <Loaded load={() => fetchJson<{ paths: Record<string, { get: Operation }> }>('/openapi.json')}>
        {({ paths }) => Object.entries(paths).map(([path, { get }]) => <RouteDocs path={path} operation={get} />)}
      </Loaded>
    </>
  );
}
