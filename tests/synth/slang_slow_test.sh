#!/usr/bin/env bash
# A Yosys with read_slang synthesizes the SNAX shell, and a mistake in a package is then the user's.
. "$(dirname "$0")/../lib.sh"
yosys -H | grep ' read_slang ' >/dev/null || skip "this Yosys has no read_slang"
cp -r "$ROOT/examples/accelerators/snax_alu" .

expect_status 0 "$WEFT" synth snax_alu/cluster.json -o out --json
expect_json stdout '.fmax_mhz > 0 and (.parts[] | select(.name == "alu") | .parts[0].logic_kge > 1)'

# Each SRAM keeps its own address, though slang declares one black box for all. This cache is deeper than a bank.
expect_status 0 "$WEFT" synth "$ROOT/tests/clusters/smallest.json" -o deep --set cores.icache_kib=64
expect_text deep/netlist.v weft_sram_1024x64
(cd deep && yosys -q -p "read_liberty -lib sram.lib; read_liberty -lib /usr/share/qflow/tech/osu018/osu018_stdcells.lib;
  read_verilog netlist.v; hierarchy -top smallest_cluster; write_json gates.json")
expect_json deep/gates.json '[.modules[].cells[] | select(.type == "weft_sram_1024x64") | .connections.addr_i]
  | length > 0 and all(map(numbers) | unique | length == 10)'

sed -i '$i\  assign undeclared[1] = 0;' snax_alu/snax_alu_pe.sv
expect_status 2 "$WEFT" synth snax_alu/cluster.json -o broken
expect_text stderr "snax_alu_pe.sv:22:"
