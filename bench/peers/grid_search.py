"""Times scikit-learn's GridSearchCV on all cores. Like Margin, it standardises the numbers inside each fold."""

import numpy as np
from sklearn.compose import ColumnTransformer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from common import answer, request, timed

inputs = request()
x, y = inputs["matrix"], inputs["formulation"]["labels"]
folds = [(np.setdiff1d(np.arange(len(y)), test), test) for test in inputs["testRows"]]
scale = ColumnTransformer([("numbers", StandardScaler(), inputs["numberColumns"])], remainder="passthrough")
pipeline = Pipeline([("scale", scale), ("svm", SVC(tol=inputs["tolerance"], cache_size=inputs["cacheMegabytes"]))])
search = GridSearchCV(pipeline, {"svm__C": inputs["costs"], "svm__gamma": inputs["gammas"]}, cv=folds, n_jobs=-1)

seconds = timed(lambda: search.fit(x, y), max_runs=3, budget=10)
cells = zip(search.cv_results_["params"], search.cv_results_["mean_test_score"])
answer({"seconds": seconds, "candidates": [{"C": cell["svm__C"], "gamma": cell["svm__gamma"], "score": score} for cell, score in cells]})
