"""Times NumPy at computing the benchmark's formulas, and keeping their results."""

import numpy as np

from common import answer, request, timed

inputs = request()
scope = {column["name"]: column["values"] for column in inputs["columns"]}
scope.update(IF=np.where, SQRT=np.sqrt, ABS=np.abs, MAX=np.fmax, LN=np.log)
texts = [formula["text"].replace("[", "").replace("]", "") for formula in inputs["formulas"]]
programs = [compile(text, "formula", "eval") for text in texts]


def compute():
    return [eval(program, scope) for program in programs]


answer({"seconds": timed(compute), "sum": float(compute()[-1].sum())})
