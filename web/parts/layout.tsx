import type { ComponentChildren, JSX } from 'preact';
import { useEffect } from 'preact/hooks';

export interface Parent {
  readonly children?: ComponentChildren;
}

interface HeadingProps extends Parent {
  readonly kicker?: ComponentChildren;
  readonly title: string;
}

interface SectionProps extends Parent {
  readonly title: string;
  readonly note?: ComponentChildren;
}

export function Heading({ kicker, title, children }: HeadingProps): JSX.Element {
  useEffect(() => void (document.title = `${title} · oonipipe`), [title]);
  return (
    <header class="heading">
      {kicker && <p class="kicker">{kicker}</p>}
      <h1>{title}</h1>
      {children}
    </header>
  );
}

export function Section({ title, note, children }: SectionProps): JSX.Element {
  return (
    <section>
      <h2>{title}</h2>
      {note && <p class="note">{note}</p>}
      {children}
    </section>
  );
}

export function Empty({ children }: Parent): JSX.Element {
  return <p class="empty">{children}</p>;
}

export function Facts({ items }: { readonly items: Readonly<Record<string, ComponentChildren>> }): JSX.Element {
  const shown = Object.entries(items).filter(([, value]) => value !== '' && value != null);
  return (
    <dl class="facts">
      {shown.map(([name, value]) => (
        <div>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
