import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { ApiError } from '../api.js';
import { Heading } from './layout.js';

type LoadState<Data> = { readonly data: Data } | { readonly error: Error } | undefined;

/** Loads once. Every link is a full navigation, so nothing on a page changes what it shows. */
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

function WayOut({ status }: { readonly status: number }): JSX.Element {
  if (status === 404 || (status === 422 && location.search === '')) return <a href="/">See all events</a>;
  if (status === 422) return <a href={location.pathname}>Clear the filters</a>;
  return <a href={location.href}>Try again</a>;
}

interface LoadedProps<Data> {
  load(): Promise<Data>;
  /** Whether it stands for the whole page, whose heading an error must then supply. */
  readonly isPage?: boolean;
  /** What to keep on the page if it fails, such as a form. */
  readonly aboveError?: ComponentChildren;
  children(data: Data): ComponentChildren;
}

/** Shows what was loaded, or that it is loading, or why it could not be. One part's failure leaves the others. */
export function Loaded<Data>({ load, isPage, aboveError, children }: LoadedProps<Data>): JSX.Element {
  const state = useLoad(load);
  if (!state) return <Loading />;
  if ('data' in state) return <>{children(state.data)}</>;
  // The page's own errors are about its address, as the API's 422 is.
  const status = state.error instanceof ApiError ? state.error.status : 422;
  return (
    <>
      {isPage && <Heading title={status === 404 ? 'Not found' : 'This page could not be shown'} />}
      {aboveError}
      <p class="error" role="alert">
        {state.error.message}. <WayOut status={status} />
      </p>
    </>
  );
}
