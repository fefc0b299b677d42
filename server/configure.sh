#!/usr/bin/env bash
# Puts the server's files into ClickHouse's configuration folder. The passwords come in WRITER_PASSWORD and READER_PASSWORD.
set -euo pipefail

here=$(dirname "$0")
folder=$1
hash_of() { printf %s "$1" | openssl dgst -sha256 -r | cut -d ' ' -f 1; }
writer=$(hash_of "${WRITER_PASSWORD:?}")
reader=$(hash_of "${READER_PASSWORD:?}")

mkdir -p "$folder/config.d" "$folder/users.d"
cp "$here/config.xml" "$folder/config.d/oonipipe.xml"
sed "s/WRITER_HASH/$writer/; s/READER_HASH/$reader/" "$here/users.xml" >"$folder/users.d/oonipipe.xml"
