// A VCD file that ends the process when it cannot be written.
#pragma once

#include "verilated_vcd_c.h"

#include <cerrno>
#include <cstring>

// Verilator's own answer to a failed write is to flush the wave again, under a lock that it holds, and so to hang.
struct WaveFile : VerilatedVcdFile {
  ssize_t write(const char *bytes, ssize_t size) override {
    const ssize_t written = VerilatedVcdFile::write(bytes, size);
    if (written >= 0 || errno == EINTR || errno == EAGAIN) return written;
    fprintf(stderr, "cannot write the wave: %s\n", strerror(errno));
    fflush(stdout);
    _Exit(EXIT_FAILURE);
  }
};
