# A scenario: a real client, as it comes, asks twice with a restart in between.
set -e
acpx() { npx --yes acpx@0.19.1 --format quiet --ttl 1 claude "$@"; }

acpx sessions new
acpx "What does this project do?"
# Meanwhile acpx's daemon lets its adapter go.
sleep 4
acpx "And how is it tested?"
