"""Benchmarks: `make bench` runs them all, and docs/performance.md holds the figures."""
