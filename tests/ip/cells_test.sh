#!/usr/bin/env bash
# The cells of ip/cells.
# shellcheck source=tests/ip/bench.sh
. "$(dirname "$0")/bench.sh"

for depth in 1 2 5; do bench "fifo-$depth" weft_fifo tests/ip/fifo_bench.c Width=37 Depth=$depth; done
for count in 1 5; do bench "round-robin-$count" weft_round_robin tests/ip/round_robin_bench.c Count=$count; done
bench sram weft_sram tests/ip/sram_bench.c Words=48 Width=136
# These two have other code for Verilator than for synthesis.
NETLIST=1 bench fifo-netlist weft_fifo tests/ip/fifo_bench.c Width=37 Depth=5
NETLIST=1 bench sram-netlist weft_sram tests/ip/sram_bench.c Words=48 Width=136
bench counter weft_counter tests/ip/counter_bench.c Width=4
bench byte-mask weft_byte_mask tests/ip/byte_mask_bench.c Bytes=9
bench saturate weft_saturate tests/ip/saturate_bench.c
bench requantizer weft_requantizer tests/ip/requantizer_bench.c "Saturate=1'b0"
bench requantizer-saturating weft_requantizer tests/ip/requantizer_bench.c "Saturate=1'b1"
bench finisher weft_finisher tests/ip/finisher_bench.c Lanes=2
for stages in 1 3; do bench "delay-$stages" weft_delay tests/ip/delay_bench.c Width=11 Stages=$stages; done
bench latency weft_latency tests/ip/latency_bench.c Width=9 Cycles=2
bench step-counter weft_step_counter tests/ip/step_counter_bench.c StepBits=3 RoundBits=2
