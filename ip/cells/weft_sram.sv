// SPDX-License-Identifier: Apache-2.0
// A single-port memory with byte writes. Every SRAM in a cluster is an instance of this module, so it is the one
// place to put a foundry's macros: define WEFT_OWN_SRAM, and bring a module with this name and these ports.
`ifndef WEFT_OWN_SRAM
module weft_sram #(
  parameter  int unsigned Words    = 512,
  parameter  int unsigned Width    = 64,   // a multiple of 8
  localparam int unsigned AddrBits = Words > 1 ? $clog2(Words) : 1
) (
  input  logic                clk_i,
  input  logic                req_i,
  input  logic                write_i,
  input  logic [AddrBits-1:0] addr_i,
  input  logic [Width-1:0]    wdata_i,
  input  logic [Width/8-1:0]  strb_i,
  // Good only in the cycle after a read.
  output logic [Width-1:0]    rdata_o
);
`ifdef VERILATOR
  // The same as below. With a write for each byte, this simulator would spend a tenth of its time on idle banks.
  logic [Width-1:0] words_q[Words];

  always_ff @(posedge clk_i) begin : write
    logic [Width-1:0]   word;
    logic [Width/8-1:0] kept;
    if (req_i && write_i) begin
      word = wdata_i;
      kept = ~strb_i;
      if (kept != '0) for (int b = 0; b < Width / 8; b++) if (kept[b]) word[b*8+:8] = words_q[addr_i][b*8+:8];
      words_q[addr_i] <= word;
    end
  end

  always_ff @(posedge clk_i) if (req_i && !write_i) rdata_o <= words_q[addr_i];
`else
  // FPGA tools infer block RAM from a write for each byte. Yosys makes each such write as wide as its array, so one wide
  // array would take it minutes.
  for (genvar first = 0; first < Width; first += 64) begin : gen_column
    localparam int unsigned Bits = Width - first < 64 ? Width - first : 64;
    (* ram_style = "block" *) logic [Bits-1:0] words_q[Words];

    always_ff @(posedge clk_i)
      for (int b = 0; b < Bits / 8; b++)
        if (req_i && write_i && strb_i[first/8+b]) words_q[addr_i][b*8+:8] <= wdata_i[first+b*8+:8];

    always_ff @(posedge clk_i) if (req_i && !write_i) rdata_o[first+:Bits] <= words_q[addr_i];
  end
`endif
endmodule
`endif
