// The steps of synthesis, in order.
#include "synth/synthesis.h"

#include "generator/view.h"
#include "synth/blocks.h"
#include "synth/elaborate.h"

static const char *shell_quoted(Arena *arena, const char *text) {
  return arena_format(arena, "'%s'", strings_join(arena, string_split(arena, text, '\''), "'\\''"));
}

static bool add_run_script(Arena *arena, Synthesis *synthesis, const Netlist *netlist, Diag *diag) {
  const Library *library = synthesis->technology.library;
  json_t *view = json_in_arena(arena, json_object());
  put_flag(view, "has_library", library);
  if (library) put_text(view, "liberty", "%s", shell_quoted(arena, library->path));
  json_object_set_new(view, "blocks", json_from_strings(netlist->blocks));
  return render_script(arena, &synthesis->output, "run.sh.tpl", "run.sh", view, diag);
}

// The wrapper's own body is a latch, which Yosys cannot map.
static const Generated *with_clock_gate(Arena *arena, const Generated *generated, Technology technology, Diag *diag) {
  static const char stand_in[] = "rtl/clock_gate.sv";
  if (!generated) return NULL;
  Generated *copy = ARENA_NEW(arena, Generated);
  copy->top = generated->top;
  for (size_t i = 0; i < generated->rtl_sources.count; i++) {
    const char *path = generated->rtl_sources.items[i];
    strings_add(arena, &copy->rtl_sources, string_equal(path, CLOCK_GATE_SOURCE) ? stand_in : path);
    output_add(arena, &copy->output, path, output_find(&generated->output, path)->content);
  }
  json_t *view = json_in_arena(arena, json_object());
  put_flag(view, "is_fpga", technology.fpga);
  return render_script(arena, &copy->output, "clock_gate.sv.tpl", stand_in, view, diag) ? copy : NULL;
}

const Synthesis *synthesize(Arena *arena, const Plan *plan, Technology technology, const SramTiming *sram, Diag *diag) {
  const Library *library = technology.library;
  const bool is_timed = library && sram;
  const Tool *yosys = tool_yosys(arena, diag), *opensta = is_timed ? tool_opensta(arena, diag) : NULL;
  const Generated *generated = yosys && (opensta || !is_timed) ? generate_cluster(arena, plan, diag) : NULL;
  generated = with_clock_gate(arena, generated, technology, diag);
  if (!generated) return NULL;
  Synthesis *synthesis = ARENA_NEW(arena, Synthesis);
  *synthesis = (Synthesis){.plan = plan, .technology = technology};
  Output *output = &synthesis->output;
  output->set = "synth";

  const Design *design = elaborate(arena, generated, yosys, output, diag);
  if (!design) return NULL;
  choose_blocks(arena, plan, design, diag);
  const Netlist *netlist = netlist_make(arena, design, yosys, technology, output, diag);
  if (!netlist) return NULL;
  synthesis->design = design;
  synthesis->netlist = netlist;
  synthesis->total = measure_parts(arena, plan, design, (ScopeDraws){0});
  if (is_timed) {
    synthesis->sram = *sram;
    synthesis->timing = timing_measure(arena, design, netlist, opensta, library, *sram, output, diag);
    if (!synthesis->timing) return NULL;
  }
  return add_run_script(arena, synthesis, netlist, diag) ? synthesis : NULL;
}

const Circuit *synthesis_circuit(Arena *arena, const Synthesis *synthesis, Diag *diag) {
  return circuit_read(arena, "netlist.v", synthesis->netlist->verilog, synthesis->design->top->name,
                      synthesis->technology.library, diag);
}
