# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=bash
# For the test scripts: a scratch folder, and a way to fail.

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
  echo "FAIL: $*" >&2
  exit 1
}

# Polls until a command succeeds.
await() {
  local tries
  for ((tries = 0; tries < 1200; tries++)); do
    if "$@"; then return; fi
    sleep 0.05
  done
  fail "never: $*"
}

# shellcheck disable=SC2034
every_element=(videotestsrc num-buffers=3 ! clconvert video-direction=90r ! clfilter kernel=sobel ! clmixer kernel=blend
  ! clcompositor sink_0::alpha=0.5 ! clgrayscale ! cltensor ! fakesink)
