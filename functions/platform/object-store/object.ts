export interface ListedObject {
  /** A key in a bucket, or an absolute path. */
  readonly key: string;
  /** Changes whenever the content does. */
  readonly etag: string;
  readonly size: number;
}

/** One content of an object: the one that it had when it was opened, which may be newer than the one listed. */
export interface OpenObject {
  readonly etag: string;
  readonly size: number;
  /** The bytes from the start. */
  read(): AsyncIterable<Buffer>;
  close(): Promise<void>;
}
