#!/usr/bin/env bash
# Ends with the watch's own exit code, so that only a pass is green.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
flags=(--data-dir "$work/data" --out "$work/report.md" --out "$work/report.xml")
[ -z "$RELEASE" ] || flags+=(--release "$RELEASE")
[ "${STRESS:-}" != true ] || flags+=(--stress)
while read -r line; do
  [ -z "$line" ] || flags+=(--runtime-env "$line")
done <<< "${RUNTIME_ENV//$'\r'/}"

# No earlier run's report may stand for this one.
rm -f "$JUNIT"
status=0
node "$(dirname "$0")/../../../dist/cli/acp-qualify.cjs" watch "${flags[@]}" -- bash -e -c "$SCENARIO" || status=$?

if [ -e "$work/report.md" ]; then
  cat "$work/report.md" >> "$GITHUB_STEP_SUMMARY"
  mkdir -p "$(dirname "$JUNIT")"
  cp "$work/report.xml" "$JUNIT"
else
  echo '## ACP Qualify: the watch could not start. The log says why.' >> "$GITHUB_STEP_SUMMARY"
fi
exit "$status"
