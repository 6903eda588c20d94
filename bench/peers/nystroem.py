"""Times scikit-learn's Nystroem features with LinearSVC, and gives their accuracy on other rows."""

from sklearn.kernel_approximation import Nystroem
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from common import answer, peak_bytes, request, timed

inputs = request()
problem = inputs["problem"]
model = make_pipeline(
    Nystroem(gamma=problem["kernel"]["gamma"], n_components=problem["basis"], random_state=0),
    LinearSVC(C=problem["cost"]),
)
seconds = timed(lambda: model.fit(problem["matrix"], problem["formulation"]["labels"]), max_runs=1)
answer({"seconds": seconds, "peakBytes": peak_bytes(), "accuracy": model.score(inputs["test"], inputs["truth"])})
