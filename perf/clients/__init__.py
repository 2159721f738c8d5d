"""Benchmarks through the J and Python clients."""
