// The only C++: it moves pins in and out of Verilator's class.
extern "C" {
#include "sim/harness/model.h"
}

#include "Vtop.h"
#include "sim/harness/line_counts.h"
#include "verilated_syms.h"
#if VM_TRACE
#include "sim/harness/wave_file.h"
#endif

struct Model {
  VerilatedContext context;
  std::unique_ptr<Vtop> top;
#if VM_TRACE
  WaveFile file;
  VerilatedVcdC wave{&file};
#endif
};

static void settle(Model *model) {
  model->top->eval();
#if VM_TRACE
  model->wave.dump(model->context.time());
  model->context.timeInc(500); // picoseconds, so that a cycle shows as a nanosecond
#endif
}

static void drive(Vtop &top, const Pins &pins) {
  const AxiPins &memory = pins.memory;
  top.rst_ni = !pins.reset;
  top.m_axi_awready = memory.aw.ready;
  top.m_axi_wready = memory.w.ready;
  top.m_axi_bvalid = memory.b.valid;
  top.m_axi_bid = memory.b.id;
  top.m_axi_bresp = memory.b.resp;
  top.m_axi_arready = memory.ar.ready;
  top.m_axi_rvalid = memory.r.valid;
  top.m_axi_rid = memory.r.id;
  top.m_axi_rresp = memory.r.resp;
  top.m_axi_rlast = memory.r.last;
  memcpy(&top.m_axi_rdata, memory.r.data, sizeof top.m_axi_rdata);
  top.s_axi_awvalid = pins.host.awvalid;
  top.s_axi_wvalid = pins.host.wvalid;
  top.s_axi_arvalid = pins.host.arvalid;
  top.s_axi_awaddr = top.s_axi_araddr = pins.host.addr;
  top.s_axi_wdata = pins.host.wdata;
}

#define SAMPLE_ADDRESS(to, port)                                                                                       \
  ((to).valid = port##valid, (to).id = port##id, (to).addr = port##addr, (to).len = port##len, (to).size = port##size, \
   (to).burst = port##burst, (to).cache = port##cache, (to).prot = port##prot)

static void sample(const Vtop &top, Pins &pins) {
  AxiPins &memory = pins.memory;
  pins.irq = top.irq_o;
  SAMPLE_ADDRESS(memory.aw, top.m_axi_aw);
  SAMPLE_ADDRESS(memory.ar, top.m_axi_ar);
  memory.w.valid = top.m_axi_wvalid;
  memory.w.last = top.m_axi_wlast;
  memcpy(memory.w.data, &top.m_axi_wdata, sizeof top.m_axi_wdata);
  memcpy(memory.w.strb, &top.m_axi_wstrb, sizeof top.m_axi_wstrb);
  memory.b.ready = top.m_axi_bready;
  memory.r.ready = top.m_axi_rready;
  pins.host.awready = top.s_axi_awready;
  pins.host.wready = top.s_axi_wready;
  pins.host.bvalid = top.s_axi_bvalid;
  pins.host.arready = top.s_axi_arready;
  pins.host.rvalid = top.s_axi_rvalid;
  pins.host.rdata = top.s_axi_rdata;
  pins.host.resp = top.s_axi_rvalid ? top.s_axi_rresp : top.s_axi_bresp;
}

static void tie_off_host_port(Vtop &top) {
  top.s_axi_awid = top.s_axi_arid = top.s_axi_awlen = top.s_axi_arlen = 0;
  top.s_axi_awsize = top.s_axi_arsize = 2;
  top.s_axi_awburst = top.s_axi_arburst = AXI_INCR;
  top.s_axi_wstrb = 0xf;
  top.s_axi_wlast = top.s_axi_bready = top.s_axi_rready = 1;
}

Model *model_new(uint64_t seed, [[maybe_unused]] const char *wave) {
  Model *model = new Model;
  model->context.randReset(2);
  model->context.randSeed(static_cast<int>(seed % INT32_MAX) + 1); // with 0, Verilator would choose one
  model->context.threads(1);
  model->context.traceEverOn(VM_TRACE);
  model->top = std::make_unique<Vtop>(&model->context);
#if VM_TRACE
  model->top->trace(&model->wave, INT16_MAX);
  model->wave.set_time_resolution("1ps");
  model->wave.open(wave);
#endif
  tie_off_host_port(*model->top);
  model->top->test_enable_i = 0;
  Pins in_reset = {};
  in_reset.reset = true;
  drive(*model->top, in_reset);
  model->top->clk_i = 0;
  settle(model);
  return model;
}

void model_free(Model *model) {
  model->top->final();
  save_line_counts(model->context);
  delete model;
}

uint32_t model_data_bytes(void) { return sizeof(Vtop::m_axi_rdata); }

const void *model_observed(Model *model, const char *name) {
  for (const auto &scope : *model->context.scopeNameMap())
    if (const VerilatedVar *variable = scope.second->varFind(name)) return variable->datap();
  return nullptr;
}

// Only the first of these compiles with a newer Verilator, and only the second with an older one.
template <class Variable>
static auto read_ranges(const Variable &variable, SignalPlace *size, int) -> decltype(void(variable.entBits())) {
  size->element_bits = variable.entBits();
  size->first_element = variable.udims() ? variable.low(0) : 0;
}
template <class Variable> static void read_ranges(const Variable &variable, SignalPlace *size, long) {
  size->element_bits = variable.packed().elements();
  size->first_element = variable.udims() ? variable.low(1) : 0;
}

const void *model_signal(Model *model, const char *path, SignalPlace *size) {
  const char *dot = strrchr(path, '.');
  const VerilatedScope *scope = model->context.scopeFind(("TOP." + std::string(path, dot)).c_str());
  const VerilatedVar *variable = scope ? scope->varFind(dot + 1) : nullptr;
  if (!variable || !variable->entSize()) return nullptr;
  size->element_bytes = variable->entSize();
  read_ranges(*variable, size, 0);
  size->elements = variable->totalSize() / variable->entSize();
  return variable->datap();
}

void model_clock(Model *model, Pins *pins) {
  model->top->clk_i = 1;
  settle(model);
  drive(*model->top, *pins);
  model->top->clk_i = 0;
  settle(model);
  sample(*model->top, *pins);
}
