"""scikit-learn's linear, forest and boosted models, each tuned on the training rows, and their loss on the others."""

import warnings

import numpy as np
from common import answer, request
from sklearn import ensemble, linear_model, metrics, model_selection

warnings.filterwarnings("ignore")
inputs = request()
classes = inputs["classCount"]
y = inputs["train"]["answers"]
truth = inputs["test"]["answers"]
# A number to predict has no classes.
scoring = {0: "neg_mean_squared_error", 2: "roc_auc"}.get(classes, "accuracy")


def loss(model, form, **grid):
    """Tunes a model over the grid, and returns its test loss. `form` is "prepared" or "coded" columns."""
    folds = (model_selection.StratifiedKFold if classes else model_selection.KFold)(3, shuffle=True, random_state=0)
    if grid:
        model = model_selection.GridSearchCV(model, grid, cv=folds, scoring=scoring)
    model.fit(inputs["train"][form], y)
    rows = inputs["test"][form]
    if classes == 2:
        return 1 - metrics.roc_auc_score(truth, model.predict_proba(rows)[:, 1])
    predicted = model.predict(rows)
    return float(np.mean(predicted != truth) if classes else np.sqrt(np.mean((predicted - truth) ** 2)))


strengths = [0.003, 0.03, 0.3, 3]
forest = ensemble.RandomForestClassifier if classes else ensemble.RandomForestRegressor
boosting = ensemble.HistGradientBoostingClassifier if classes else ensemble.HistGradientBoostingRegressor
answer(
    {
        "linear": loss(linear_model.LogisticRegression(max_iter=300), "prepared", C=strengths)
        if classes
        else loss(linear_model.Ridge(), "prepared", alpha=[1 / strength for strength in strengths]),
        "forest": loss(forest(200, max_features="sqrt" if classes else 1 / 3, n_jobs=-1, random_state=0), "prepared"),
        "boosted": loss(
            boosting(max_iter=200, categorical_features=inputs["categorical"], random_state=0),
            "coded",
            learning_rate=[0.03, 0.1],
            max_leaf_nodes=[6, 31],
        ),
    }
)
