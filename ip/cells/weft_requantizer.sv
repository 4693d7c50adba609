// Scales an int32 by multiplier * 2^(exponent - 31), rounding twice as TFLite's reference kernels do: the product's
// high half rounds ties up, and the right shift rounds ties away from zero. The left shift wraps in 32 bits.
//
// A pipeline of three stages with no handshake: result_o belongs to the inputs of three advances ago.
module weft_requantizer (
  input  logic        clk_i,
  input  logic        advance_i,
  input  logic [31:0] value_i,       // signed
  input  logic [30:0] multiplier_i,  // unsigned
  input  logic [5:0]  exponent_i,    // signed, -31 to 30
  output logic [31:0] result_o       // signed
);
  logic [31:0] shifted_q, high_q;
  logic [30:0] multiplier_q;
  logic [4:0]  right_q, right_late_q;

  function automatic logic [31:0] rounded_high_half(input logic [31:0] value, input logic [30:0] factor);
    // The sign is corrected apart, so that synthesis builds a 32-bit array and not a sign-extended 63-bit one.
    rounded_high_half =
        32'((63'(value) * 63'(factor) + 63'(1 << 30) - {value[31] ? factor : 31'b0, 32'b0}) >> 31);
  endfunction

  function automatic logic [31:0] rounded_shift(input logic [31:0] value, input logic [4:0] right);
    logic [32:0] halves;
    logic        is_tie;
    halves        = $signed({value, 1'b0}) >>> right;
    is_tie        = ({value, 1'b0} & ~({33{1'b1}} << right)) == '0;
    rounded_shift = halves[32:1] + 32'(halves[0] && !(is_tie && value[31]));
  endfunction

  always_ff @(posedge clk_i)
    if (advance_i) begin
      shifted_q    <= exponent_i[5] ? value_i : value_i << exponent_i[4:0];
      multiplier_q <= multiplier_i;
      right_q      <= exponent_i[5] ? -exponent_i[4:0] : '0;
      high_q       <= rounded_high_half(shifted_q, multiplier_q);
      right_late_q <= right_q;
      result_o     <= rounded_shift(high_q, right_late_q);
    end
endmodule
