// Says which of a beat's 8 input channels each of a tile's 8 output channels reads. Output channel c reads input
// channel c / depth_multiplier; counting along the channels finds that with no divider.
module weft_depthwise_sources (
  input  logic        clk_i,
  input  logic        start_job_i,
  input  logic [15:0] depth_multiplier_i,
  input  logic [15:0] repeats_i,
  input  logic        next_tile_i,  // start_job_i wins
  output logic [23:0] sources_o     // 3 bits an output channel
);
  logic [15:0] multiplier_q, repeats_q, repeat_q;
  // Where the next repeat begins: an input channel, and how many more output channels read it.
  logic [2:0]  channel_q;
  logic [15:0] readers_q;

  // A tile cannot tell counts above 8 apart, which keeps the chain of 8 steps narrow.
  function automatic logic [3:0] capped(input logic [15:0] amount);
    capped = amount > 16'd8 ? 4'd9 : amount[3:0];
  endfunction

  always_ff @(posedge clk_i) begin : count
    logic        restart;
    logic [15:0] multiplier, readers;
    logic [2:0]  channel;
    logic [3:0]  near;
    if (start_job_i || next_tile_i) begin
      restart    = start_job_i || repeat_q == repeats_q;
      multiplier = start_job_i ? depth_multiplier_i : multiplier_q;
      readers    = restart ? multiplier : readers_q;
      channel    = restart ? '0 : channel_q;
      near       = capped(readers);
      for (int i = 0; i < 8; i++) begin
        sources_o[i*3+:3] <= channel;
        channel = channel + 3'(near == 4'd1);
        near    = near == 4'd1 ? capped(multiplier) : near - 1'b1;
      end
      if (readers > 16'd8) readers_q <= readers - 16'd8;
      else readers_q <= multiplier > 16'd8 ? multiplier + readers - 16'd8 : 16'(near);
      channel_q    <= channel;
      multiplier_q <= multiplier;
      repeat_q     <= restart ? 16'd1 : repeat_q + 1'b1;
      if (start_job_i) repeats_q <= repeats_i;
    end
  end
endmodule
