// A path has one cycle of one clock, or half if one of its ends is at a falling edge, as the data of OpenRAM's macros
// is. So the shortest period is that of the constraints less the worst slack, or twice the worst of those halves.
// The clocks are ideal, so a clock gate's own delay is taken from its enable's cycle.
#include "synth/timing.h"

#include "generator/view.h"
#include "synth/clock_gate.h"
#include "synth/gates/cell_energy.h"
#include "synth/sram/ports.h"
#include "synth/sram/wrapper.h"

#include <stdlib.h>
#include <string.h>

enum { CONSTRAINED_PERIOD_NS = 10 };
// A gate's setup time, and its delay into a register of 32 bits, in delays of a NAND that drives four others.
enum { GATE_LEAD_STAGES = 5 };

static void view_sram(json_t *srams, const Module *module) {
  json_t *sram = json_pack("{ss}", "sram", module->name), *ports = put_list(sram, "ports");
  json_array_append_new(srams, sram);
  for (const DesignPort *port = module->ports; port < module->ports + module->port_count; port++)
    if (!string_equal(port->name, "clk_i"))
      json_array_append_new(ports, json_pack("{ss si si sb}", "port", port->name, "width", port->width, "high",
                                             port->width - 1, "is_input", port->is_input));
}

// cells.ys.tpl names a flip-flop for the bit that it holds: "i_core/pc_q[3]_reg/D" is "i_core.pc_q[3]".
static const char *rtl_name(Arena *arena, const char *pin) {
  const char *last = strrchr(pin, '/'), *end = pin + strlen(pin);
  if (last && last - pin > 4 && string_starts_with(last - 4, "_reg/")) end = last - 4;
  Text name = text_begin(arena);
  for (const char *at = pin; at < end; at++)
    if (*at != '\\') text_add_bytes(&name, *at == '/' ? "." : at, 1);
  return name.data;
}

// Of "BLOCK/CELL/PIN".
static const char *block_of(Arena *arena, const char *pin) {
  Strings steps = string_split(arena, pin, '/');
  steps.count = steps.count > 2 ? steps.count - 2 : 0;
  return rtl_name(arena, strings_join(arena, steps, "."));
}

// "... TIME ^ PIN (CELL)", with a v for a falling edge. The first and last pins of a path are not cells' outputs.
static void read_pin(Arena *arena, Timing *timing, int index, const char *line, const char *edge) {
  const char *pin = arena_copy(arena, edge + 3, strcspn(edge + 3, " ")), *block = block_of(arena, pin), *time = edge;
  while (time > line && time[-1] != ' ') time--;
  PathSegment *last = timing->stretch_count ? &timing->stretches[timing->stretch_count - 1] : NULL;
  if (last) last->cells += index > 1;
  if (!last || !string_equal(last->block, block)) {
    last = ARENA_PUSH(arena, timing->stretches, timing->stretch_count);
    last->block = block;
  }
  last->leaves_ns = strtod(time, NULL);
  timing->to = rtl_name(arena, pin);
  // An SRAM's path starts at its clock pin, but its data pin says more.
  if (!timing->from || string_ends_with(timing->from, ".clk_i") ||
      (index == 1 && strstr(timing->from, "." PIECE_PREFIX)))
    timing->from = timing->to;
}

// What a path to a clock gate needs beyond its arrival.
typedef struct {
  const char *cell; // as a line of the report ends with it; NULL when the gates are made of flip-flops
  double lead_ns;
} GateTiming;

// Of the path that `lines` begin with. NULL when it is not timed.
static const Timing *read_path(Arena *arena, Strings lines, GateTiming gate) {
  Timing *timing = ARENA_NEW(arena, Timing);
  bool has_arrived = false, ends_at_gate = false, starts_at_half = false, ends_at_half = false;
  int pins = 0;
  for (size_t i = 0; i < lines.count && timing->period_ns == 0; i++) {
    const char *line = lines.items[i], *edge = strstr(line, " ^ ") ? strstr(line, " ^ ") : strstr(line, " v ");
    if (edge && !has_arrived && !strstr(line, " external delay")) {
      read_pin(arena, timing, pins++, line, edge);
      ends_at_gate = gate.cell && string_ends_with(line, gate.cell);
    }
    // A library with no flip-flop for the falling edge gets one with an inverted clock.
    *(has_arrived ? &ends_at_half : &starts_at_half) |=
        strstr(line, "clock clk (fall edge)") || strstr(line, "clock clk' (rise edge)");
    has_arrived |= strstr(line, " data arrival time") != NULL;
    if (has_arrived && ends_at_gate)
      timing->period_ns =
          (starts_at_half ? 2 : 1) * (timing->stretches[timing->stretch_count - 1].leaves_ns + gate.lead_ns) -
          starts_at_half * CONSTRAINED_PERIOD_NS;
    else if (strstr(line, " slack ("))
      timing->period_ns = CONSTRAINED_PERIOD_NS - (starts_at_half != ends_at_half ? 2 : 1) * strtod(line, NULL);
  }
  for (size_t i = 0; starts_at_half && i < timing->stretch_count; i++)
    timing->stretches[i].leaves_ns += (timing->period_ns - CONSTRAINED_PERIOD_NS) / 2;
  return timing->from && timing->period_ns > 0 ? timing : NULL;
}

static const Timing *critical_path(Arena *arena, const char *report, GateTiming gate) {
  const Strings lines = string_split(arena, report, '\n');
  const Timing *worst = NULL;
  for (size_t i = 0; i < lines.count; i++) {
    if (!string_starts_with(lines.items[i], "Startpoint: ")) continue;
    const Timing *path = read_path(arena, (Strings){lines.items + i, lines.count - i}, gate);
    if (path && (!worst || path->period_ns > worst->period_ns)) worst = path;
  }
  return worst;
}

static GateTiming view_gate(Arena *arena, json_t *view, const Library *library) {
  const ClockGate gate = clock_gate_of(arena, library);
  const double lead_ns = GATE_LEAD_STAGES * library_prices(arena, library).stage_seconds * 1e9;
  clock_gate_view(view, gate);
  put_text(view, "gate_lead_ns", "%.3f", lead_ns);
  return (GateTiming){gate.cell ? arena_format(arena, " (%s)", gate.cell->name) : NULL, lead_ns};
}

// OpenSTA reads each file that has one of them, under the name of the first.
static void add_macros(Arena *arena, json_t *view, MacroCounts macros, Output *inputs) {
  json_t *files = put_list(view, "macro_files");
  for (size_t i = 0; i < macros.count; i++) {
    const Cell *cell = &macros.items[i].macro->cell;
    size_t first = 0;
    while (macros.items[first].macro->cell.file != cell->file) first++;
    if (first < i) continue;
    const char *path = arena_format(arena, "sram/%s.lib", cell->name);
    output_add(arena, inputs, path, cell->file->text);
    json_array_append_new(files, json_string(path));
  }
}

static const Timing *within_macros(Arena *arena, const Timing *path, MacroCounts macros) {
  Timing *timing = memcpy(ARENA_NEW(arena, Timing), path, sizeof *path);
  for (size_t i = 0; i < macros.count; i++) {
    const SramMacro *macro = macros.items[i].macro;
    if (macro->least_period_ns <= timing->period_ns) continue;
    timing->period_ns = macro->least_period_ns;
    timing->slowest_macro = macro->cell.name;
  }
  return timing;
}

const Timing *timing_measure(Arena *arena, const Design *design, const Netlist *netlist, const Tool *opensta,
                             const Library *library, SramTiming sram, Output *output, Diag *diag) {
  json_t *view = json_in_arena(arena, json_object()), *srams = put_list(view, "srams");
  put_text(view, "top", "%s", design->top->name);
  put_number(view, "period_ns", CONSTRAINED_PERIOD_NS);
  put_text(view, "setup_ns", "%.3f", (double)sram.setup / 1000);
  put_text(view, "access_ns", "%.3f", (double)sram.access / 1000);
  for (size_t i = 0; i < design->module_count; i++)
    if (module_is_sram(design->modules[i]) && !library->macros) view_sram(srams, design->modules[i]);
  json_t *inputs = put_list(view, "inputs");
  for (size_t i = 0; i < design->top->port_count; i++)
    if (port_is_timed_input(&design->top->ports[i]))
      json_array_append_new(inputs, json_string(design->top->ports[i].name));
  const GateTiming gate = view_gate(arena, view, library);
  SynthesisStep step = {.action = "timing the cluster",
                        .tool = opensta,
                        .library = library,
                        .script = "timing.tcl",
                        .product = "timing.rpt"};
  output_add(arena, &step.inputs, "netlist.v", netlist->verilog);
  macro_ports_view(view, library->macros);
  const MacroCounts macros = design_macros(arena, design);
  add_macros(arena, view, macros, &step.inputs);
  if (!render_script(arena, &step.inputs, "timing.tcl.tpl", step.script, view, diag) ||
      !render_script(arena, &step.inputs, "constraints.sdc.tpl", "constraints.sdc", view, diag) ||
      !render_script(arena, &step.inputs, "sram.lib.tpl", "sram.lib", view, diag))
    return NULL;
  step_share_inputs(arena, &step, output);
  Bytes report = step_run(arena, &step, diag);
  if (!report.data) return NULL;
  output_add(arena, output, step.product, report);
  const Timing *timing = critical_path(arena, report.data, gate);
  if (!timing)
    diag_error(diag, STATUS_FAILED, "OpenSTA found no path to time; check that the cells of %s have timing tables",
               library->paths);
  return timing ? within_macros(arena, timing, macros) : NULL;
}
