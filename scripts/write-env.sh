#!/bin/sh
# Adds to .env each secret of docker-compose.yml that it lacks. A shell script, since Compose's users may have no Node.
set -eu
file="$(dirname "$0")/../.env"
umask 077
touch "$file"
chmod 600 "$file"
for name in ZHAIYAO_TOKEN ZHAIYAO_READ_TOKEN POSTGRES_PASSWORD; do
  if grep -Eq "^ *(export +)?$name *= *[^[:space:]]" "$file"; then continue; fi
  secret=$(od -An -N24 -tx1 /dev/urandom | tr -d ' \n')
  # The last line may lack its end.
  if [ -n "$(tail -c1 "$file")" ]; then echo >>"$file"; fi
  echo "$name=$secret" >>"$file"
  echo "Wrote $name to .env"
done
