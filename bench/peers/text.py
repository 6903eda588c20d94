"""Times scikit-learn from texts to a model, on the terms that Margin's words and pairs make."""

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from common import answer, peak_bytes, request, timed

inputs = request()
vectorizer = TfidfVectorizer(sublinear_tf=True, ngram_range=(1, 2), token_pattern=r"\w+(?:'\w+)*|[$£€!?]")
seconds = timed(lambda: LinearSVC().fit(vectorizer.fit_transform(inputs["texts"]), inputs["labels"]))
answer({"seconds": seconds, "terms": len(vectorizer.vocabulary_), "peakBytes": peak_bytes()})
