#!/usr/bin/env bash
# check.sh INJECBENCH runs both demos against "injecbench serve", and validates the manifest. It installs into a temporary folder.
set -euo pipefail
binary=$(realpath "$1")
work=$(mktemp -d)
trap 'kill $(jobs -p) 2> /dev/null || true; rm -rf "$work"' EXIT
cp -R "$(dirname "$0")"/* "$work"
cd "$work"

python3 -m venv venv
venv/bin/pip install --quiet --disable-pip-version-check --no-compile --no-deps -r requirements.txt
npm ci --silent --no-audit --no-fund --ignore-scripts
node_modules/.bin/tsc --strict --skipLibCheck --module nodenext --target es2022 --types node ai-sdk-demo.ts

export HOME=$work LANGSMITH_TRACING=false LANGCHAIN_TRACING_V2=false NO_PROXY=127.0.0.1 INJECBENCH_TOKEN=only-for-this-check
mkfifo messages
"$binary" serve --policy policy.yaml --listen 127.0.0.1:0 2> messages &
exec 3< messages
read -r listening <&3
echo "$listening"
export INJECBENCH_URL=${listening##* }

venv/bin/python langchain_demo.py
node ai-sdk-demo.js
venv/bin/kubernetes-validate --strict kubernetes.yml
kill $!
wait $! # a clean shutdown exits 0
