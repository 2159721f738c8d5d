"""Benchmarks of jfire beside NumPy, PyTorch, JAX and ArrayFire. Run `python -m perf.bench --help`."""
