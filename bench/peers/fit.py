"""Times one fit by scikit-learn or oneDAL, and works out the dual objective that it reached."""

from itertools import combinations

import numpy as np
from sklearn.metrics.pairwise import pairwise_kernels

from common import answer, peak_bytes, request, timed

inputs = request()
problem = inputs["problem"]
matrix = problem["matrix"]
formulation = problem["formulation"]
kernel = problem["kernel"]
classify = "labels" in formulation
y = formulation["labels"] if classify else formulation["targets"]
kernel_parameters = {"gamma": kernel["gamma"]} if "gamma" in kernel else {}

if inputs["peer"] == "oneDAL":
    from sklearnex import svm

    x = matrix.astype(np.float32)
else:
    from sklearn import svm

    x = matrix

settings = dict(kernel_parameters, kernel=kernel["kind"], C=problem["cost"], tol=problem["tolerance"], cache_size=inputs["cacheMegabytes"])
model = svm.SVC(**settings) if classify else svm.SVR(epsilon=formulation["epsilon"], **settings)
result = {"seconds": timed(lambda: model.fit(x, y)), "peakBytes": peak_bytes()}
if inputs["predictRows"]:
    result["predictSeconds"] = timed(lambda: model.predict(x[: inputs["predictRows"]]), budget=1)


def quadratic(rows, beta):
    """Returns beta K beta over these rows, computing K a block at a time."""
    vectors = matrix[rows]
    blocks = (slice(start, start + 1000) for start in range(0, len(rows), 1000))
    return sum(beta[block] @ pairwise_kernels(vectors[block], vectors, metric=kernel["kind"], **kernel_parameters) @ beta for block in blocks)


def dual_objective():
    rows, coefficients = np.asarray(model.support_, dtype=int), np.asarray(model.dual_coef_, dtype=float)
    if not classify:
        beta = coefficients[0]
        return y[rows] @ beta - formulation["epsilon"] * abs(beta).sum() - quadratic(rows, beta) / 2
    total = 0
    for first, second in combinations(range(len(model.classes_)), 2):
        # A vector's coefficients skip its own class.
        beta = abs(coefficients[second - 1]) * (y[rows] == first) - abs(coefficients[first]) * (y[rows] == second)
        used = beta != 0
        total += abs(beta).sum() - quadratic(rows[used], beta[used]) / 2
    return total


answer(dict(result, dualObjective=float(dual_objective())))
