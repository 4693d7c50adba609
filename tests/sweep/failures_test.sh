#!/usr/bin/env bash
# A point that fails is recorded and stops no other. These fail before a simulator is needed, so the test is quick.
. "$(dirname "$0")/lib.sh"

sweep_file '{axes: {accelerators: [[]], "=1+1": {"a, \"b\"": {}, "</script><i>": {"cores.count": 2}, bad: {"cores.count": 9}}}}'
expect_status 1 "$WEFT" sweep sweep.json -o "a b é" -j 2 --json
expect_json stdout '.points == 3 and .failed == 3 and .best == null and (.ok | not)'
expect_equal "$(rows "a b é" "SELECT \"'=1+1\", status LIKE '%no accelerator has a matmul%', pareto FROM results")" \
  'a, "b"|1|0
</script><i>|1|0
bad|0|0'
expect_text "a b é/results.csv" "cores.count=9: 9 is too large"
! grep -F '<i>' "a b é/report.html" || fail "a name became markup"

# Such a failure is tried again, as its cause may be gone.
expect_status 1 "$WEFT" sweep sweep.json -o "a b é" --json
expect_json stdout '.reused == 0'

exec 9>"a b é/.weft-tasks/lock"
flock 9
expect_status 2 "$WEFT" sweep sweep.json -o "a b é"
expect_text stderr "another sweep is running here"

# A limit that was passed stands until it changes. This Verilator answers only for its version, and then hangs.
mkdir bin
cat >bin/verilator <<'END'
#!/bin/sh
[ "$1" != --version ] || exec echo "Verilator $VERSION"
exec sleep 600
END
chmod +x bin/verilator
hanging() { expect_status 1 env PATH="$PWD/bin:$PATH" VERSION="$1" WEFT_CACHE=cache "$WEFT" sweep sweep.json -o late --json; }
sweep_file '{limits: {seconds: 1}}'
hanging 1
expect_equal "$(rows late "SELECT status FROM results")" "it took over 1 s; raise limits.seconds"
hanging 1
expect_json stdout '.reused == 1'
hanging 2
expect_json stdout '.reused == 0'
sweep_file '{limits: {memory_mib: 1}}'
hanging 2
expect_equal "$(rows late "SELECT status FROM results")" "it took over 1 MiB; raise limits.memory_mib"

# A guided search measures no point that the compiler refuses.
echo "not a model" >broken.mlir
sweep_file '{search: "guided", workloads: ["broken.mlir"], axes: {"cores.count": [1, 2]}}'
expect_status 1 "$WEFT" sweep sweep.json -o guided --json
expect_json stdout '.failed == 2 and .measured == 0'
expect_equal "$(stored guided)" 0
