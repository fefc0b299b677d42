import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { ApiError } from '../api.js';
import { Heading } from './layout.js';

type LoadState<Data> = { readonly data: Data } | { readonly error: Error } | undefined;

/** Loads once, on mount. Every link is a full navigation, so the inputs of `load` never change. */
export function useLoad<Data>(load: () => Promise<Data>): LoadState<Data> {
  const [state, setState] = useState<LoadState<Data>>();
  useEffect(() => {
    Promise.resolve()
      .then(load)
      .then(
        (data) => setState({ data }),
        (error: Error) => setState({ error }),
      );
  }, []);
  return state;
}

export const Loading = (): JSX.Element => (
  <p class="loading" role="status">
    Loading…
  </p>
);

function RecoveryLink({ status }: { readonly status: number }): JSX.Element {
  if (status === 404 || (status === 422 && location.search === '')) return <a href="/">See all events</a>;
  if (status === 422) return <a href={location.pathname}>Clear the filters</a>;
  return <a href={location.href}>Try again</a>;
}

interface LoadedProps<Data> {
  load(): Promise<Data>;
  /** Whether this is the whole page, in which case an error is shown with a heading. */
  readonly isPage?: boolean;
  /** What to keep on the page if it fails, such as a form. */
  readonly aboveError?: ComponentChildren;
  children(data: Data): ComponentChildren;
}

/**
 * Shows the loaded data, a loading notice or the error. A failure in one `Loaded` does not affect the others on the
 * page.
 */
export function Loaded<Data>({ load, isPage, aboveError, children }: LoadedProps<Data>): JSX.Element {
  const state = useLoad(load);
  if (!state) return <Loading />;
  if ('data' in state) return <>{children(state.data)}</>;
  // An error thrown by the page itself means a bad URL parameter, so treat it like the API's 422.
  const status = state.error instanceof ApiError ? state.error.status : 422;
  return (
    <>
      {isPage && <Heading title={status === 404 ? 'Not found' : 'This page could not be shown'} />}
      {aboveError}
      <p class="error" role="alert">
        {state.error.message}. <RecoveryLink status={status} />
      </p>
    </>
  );
}
