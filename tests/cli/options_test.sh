#!/usr/bin/env bash
# What every command shares: help, the version, refusals, and --json's one object.
. "$(dirname "$0")/../lib.sh"
reference=$ROOT/examples/reference.json

expect_status 0 "$WEFT" --help
commands=$(sed -n 's/^  \([a-z]*\) .*/\1/p' stdout)
[[ $commands == *check* ]] || fail "help lists no commands"
for command in $commands; do
  expect_status 0 "$WEFT" "$command" --help
  expect_text stdout "usage: weft $command"
  # The manual has every command and option.
  expect_text "$ROOT/docs/commands.md" "weft $command"
  grep -o -- '^ .\{5\}--[a-z-]*' stdout | cut -c7- | while read -r option; do
    grep -qF -- "$option" "$ROOT"/docs/*.md || fail "no page of docs/ has $command $option"
  done
done
expect_status 0 "$WEFT" --version
grep -qE '^weft [0-9]+\.[0-9]+\.[0-9]+$' stdout || fail "no version"

refused() {
  expect_status 2 "$WEFT" "${@:2}"
  expect_text stderr "$1"
  expect_status 2 "$WEFT" --json "${@:2}"
  expect_equal "$(jq -sc 'map([.ok, (.errors | length)])' stdout)" "[[false,1]]"
}
refused "give a command"
refused 'did you mean "check"?' chekc
refused "too few arguments" check
refused '--output needs a value: DIR; found the option --set=cores.count=1' generate "$reference" -o --set=cores.count=1
refused 'no trailing comma' check "$reference" --set 'dma.core=[0,1,]'
refused 'unexpected argument "more"' check "$reference" more
refused 'did you mean "--set"?' check "$reference" --sett=a=1
refused 'did you mean "--json"?' check "$reference" --js
refused 'did you mean "--output"?' generate "$reference" --out out
refused "this is a folder; give a cluster file" generate "$ROOT/tests/configure/plain" -o out
refused 'unknown option "-x"' check -x "$reference"
refused "--set needs a value" check "$reference" --set
refused 'did you mean "cluster"?' schema clusters

expect_status 0 "$WEFT" check --json "$reference"
expect_equal "$(jq -sc 'map(.ok)' stdout)" "[true]"
expect_status 0 "$WEFT" check "$reference"
expect_text stdout "128 KiB in 32 banks"

"$WEFT" schema cluster >/dev/full 2>stderr && fail "a lost result passed for a good one"
expect_text stderr "cannot write standard output"

# The program finds its data through a link, and says so when it cannot.
ln -s "$WEFT" linked
expect_status 0 ./linked check "$reference"
cp "$WEFT" copied
expect_status 3 ./copied check "$reference"
