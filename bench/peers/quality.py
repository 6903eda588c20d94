"""Fits CatBoost with its defaults, on all cores. Gives the time of the fit, and the loss on the test rows."""

import time

import numpy as np
from catboost import CatBoostClassifier, CatBoostRegressor
from sklearn.metrics import roc_auc_score

from common import answer, request

inputs = request()
class_count = inputs["classCount"]
categories = [column for column, is_category in enumerate(inputs["categorical"]) if is_category]


def cells(part):
    """CatBoost wants a category's codes as whole numbers. A missing one has the code -1."""
    numbers = inputs[part]["cells"]
    if not categories:
        return numbers
    mixed = numbers.astype(object)
    mixed[:, categories] = numbers[:, categories].astype(int)
    return mixed


train, test, truth = cells("train"), cells("test"), inputs["test"]["answers"]
model = (CatBoostClassifier if class_count else CatBoostRegressor)(verbose=0, allow_writing_files=False)
started = time.perf_counter()
model.fit(train, inputs["train"]["answers"], cat_features=categories)
seconds = time.perf_counter() - started

if class_count == 2:
    loss = 1 - roc_auc_score(truth, model.predict_proba(test)[:, 1])
elif class_count > 2:
    loss = np.mean(model.predict(test).ravel() != truth)
else:
    loss = np.sqrt(np.mean((model.predict(test) - truth) ** 2))
answer({"loss": float(loss), "seconds": seconds})
