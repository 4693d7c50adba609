# Applies the parameters of the modules in rtl/. The files blocks/*.il are cut from the result.
# With this, every serial number in a generated name has nine digits.
read_rtlil <<END
autoidx 100000000
END
{{#slang}}
read_slang --keep-hierarchy --ignore-assertions --ignore-timing --blackboxed-module weft_sram --top {{top}} \
{{/slang}}
{{^slang}}
read_verilog -defer -sv \
{{/slang}}
{{#sources}}
  {{.}}{{~ \}}
{{/sources}}
{{#slang}}
# The black box has the widths of one SRAM, and the others' connections must not be cut to fit it.
hierarchy -check -keep_portwidths -top {{top}}
{{/slang}}
{{^slang}}
hierarchy -check -top {{top}}
{{/slang}}
write_rtlil elaborated.il
