"""Logistic regression by gradient descent, through PyPI's arrayfire package. Set AF_PATH to jfire's prefix."""

import arrayfire as af
import numpy as np

rng = np.random.default_rng(1)
truth = np.array([1.5, -2.0, 0.5])
samples = rng.normal(size=(100_000, 3))
outcomes = rng.random(100_000) < 1 / (1 + np.exp(-samples @ truth))

x, y = af.from_ndarray(samples), af.from_ndarray(outcomes)
weights = af.constant(0, 3, dtype=af.Dtype.f64)
for _ in range(200):
    error = af.sigmoid(af.matmul(x, weights)) - y  # The sigmoid and the difference are one kernel.
    weights -= 4 * af.matmulTN(x, error) / len(samples)
print(weights.to_ndarray())

assert np.allclose(weights.to_ndarray(), truth, atol=0.05)
