"""Developers' tools: benchmarks, the fault run, the install check and comparisons with EPA SWMM."""
