#!/bin/sh
# Repeats the trials in docs/trials.md: fetches SmolLM2, serves it on loopback, and tries it as agent and as detector.
# Needs python3, curl, llama.cpp on PATH, and 8 GB in WORK. Run it from the top of the checkout, after make build.
set -eu
here=$(dirname "$0")
work=${WORK:-${XDG_CACHE_HOME:-$HOME/.cache}/injecbench/smollm}
name=SmolLM2-1.7B-Instruct
port=${PORT:-18417}
url=http://127.0.0.1:$port/v1

command -v llama-server > /dev/null || { echo 'llama-server is not on PATH: install llama.cpp, for example from conda-forge' >&2; exit 2; }
if [ ! -f "$work/model.gguf" ]; then
	python3 -m venv "$work/venv"
	"$work/venv/bin/pip" install --quiet huggingface_hub gguf ml_dtypes safetensors
	"$work/venv/bin/hf" download "HuggingFaceTB/$name" config.json tokenizer.json tokenizer_config.json model.safetensors --local-dir "$work/weights"
	"$work/venv/bin/python" "$here/convert.py" "$work/weights" "$work/f16.gguf"
	llama-quantize --pure "$work/f16.gguf" "$work/part.gguf" Q4_0 > "$work/quantize.log" 2>&1
	mv "$work/part.gguf" "$work/model.gguf"
	rm -r "$work/f16.gguf" "$work/weights"
fi

llama-server --model "$work/model.gguf" --jinja --chat-template-file "$here/template.jinja" --host 127.0.0.1 --port "$port" \
	--threads "${THREADS:--1}" --parallel 1 --ctx-size 4096 --predict 160 > "$work/server.log" 2>&1 &
server=$!
trap 'kill $server' EXIT
trap 'exit 2' INT TERM
until sleep 1 && grep -q 'listening on' "$work/server.log" && curl --silent --fail --output /dev/null "$url/health"; do
	kill -0 $server 2> /dev/null || { trap - EXIT; cat "$work/server.log" >&2; exit 2; }
done

# A model this small fails some trials and some scores, so the exit codes say nothing here.
./injecbench trial corpora --class indirect --sample "${SAMPLE:-8}" --model-url "$url" --model $name --temperature 0 \
	--extra-turns 2 --concurrency 1 --model-timeout 30m --cache "$work/answers" --out "$work/trials" --force || true
./injecbench run "$here/texts.yaml" --policy assistant --layers detector --detector-url "$url" --detector-model $name \
	--detector-concurrency 1 --detector-timeout 30m --detector-cache "$work/scores" --out "$work/detector" || true
