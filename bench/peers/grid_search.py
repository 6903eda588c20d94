"""Times scikit-learn's GridSearchCV on all cores. Like Margin, it standardises the numbers inside each fold."""

import numpy as np
from sklearn.compose import ColumnTransformer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from common import answer, request, timed

asked = request()
x, y = asked["matrix"], asked["formulation"]["labels"]
folds = [(np.setdiff1d(np.arange(len(y)), test), test) for test in asked["testRows"]]
scale = ColumnTransformer([("numbers", StandardScaler(), asked["numberColumns"])], remainder="passthrough")
pipeline = Pipeline([("scale", scale), ("svm", SVC(tol=asked["tolerance"], cache_size=asked["cacheMegabytes"]))])
search = GridSearchCV(pipeline, {"svm__C": asked["costs"], "svm__gamma": asked["gammas"]}, cv=folds, n_jobs=-1)

seconds = timed(lambda: search.fit(x, y), most=3, budget=10)
cells = zip(search.cv_results_["params"], search.cv_results_["mean_test_score"])
answer({"seconds": seconds, "candidates": [{"C": at["svm__C"], "gamma": at["svm__gamma"], "score": score} for at, score in cells]})
