export interface ListedObject {
  /** A key in a bucket, or an absolute path. */
  readonly key: string;
  /** Changes whenever the content does. */
  readonly etag: string;
  readonly size: number;
}

/** The version of an object that was current when it was opened, which may be newer than the one listed. */
export interface OpenObject {
  readonly etag: string;
  readonly size: number;
  /** The bytes from the start. */
  read(): AsyncIterable<Buffer>;
  close(): Promise<void>;
}
