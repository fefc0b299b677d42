/** The bucket of `s3://bucket/prefix`, and the prefix, which is empty or ends in a slash. */
export function parseS3Location(location: string): { readonly name: string; readonly prefix: string } {
  const [name = '', ...folders] = location.slice('s3://'.length).split('/').filter(Boolean);
  return { name, prefix: folders.map((folder) => `${folder}/`).join('') };
}
