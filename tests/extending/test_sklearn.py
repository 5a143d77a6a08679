"""The networks in scikit-learn's own machinery."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.exceptions import FitFailedWarning, NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.multioutput import MultiOutputClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator
from support import fingerprint, small_run

import learnscope as ls
from learnscope.lab.learners import LEARNERS
from learnscope.sklearn import Classifier, Regressor

IRIS = load_iris(as_frame=True)
X, SPECIES = IRIS.data, IRIS.target_names[IRIS.target]
QUICK = ls.MLP(epochs=30)


@pytest.mark.parametrize("estimator", [Classifier(QUICK.changed(loss="cross-entropy")), Regressor(QUICK)])
def test_scikit_learns_own_checks_pass(estimator):
    results = check_estimator(estimator, on_skip=None)
    # That one runs only if SciPy was imported in its experimental array API mode.
    assert {r["check_name"] for r in results if r["status"] != "passed"} <= {"check_array_api_input"}
    assert len(results) > 45


@pytest.mark.parametrize("learner", [QUICK, ls.Perceptron(pocket=True), ls.RBF(), ls.LVQ()], ids=lambda own: own.name)
def test_a_fit_is_the_run_with_that_seed(learner):
    classifier = Classifier(learner, random_state=4).fit(X, SPECIES)
    run = ls.Run(learner, ls.Dataset(X, SPECIES), seed=4).advance()
    assert fingerprint(classifier.run_) == fingerprint(run)
    assert classifier.predict(X).tolist() == run.predict(X).tolist() == classifier.run_.predict(X).tolist()
    assert classifier.classes_[classifier.decision_function(X).argmax(axis=1)].tolist() == run.predict(X).tolist()
    assert not hasattr(classifier, "predict_proba")


def test_a_grid_search_in_two_processes_equals_plain_cross_validation():
    pipeline = make_pipeline(StandardScaler(), Classifier(QUICK, scaling="none", random_state=1))
    grid = {"classifier__learner__hidden": [(3,), (4, 4)], "classifier__learner__learning_rate": [0.0, 0.1]}
    search = GridSearchCV(pipeline, grid, cv=3, n_jobs=2).fit(X, SPECIES)
    for settings, score in zip(search.cv_results_["params"], search.cv_results_["mean_test_score"], strict=True):
        learner = QUICK.changed(**{name.split("__")[-1]: value for name, value in settings.items()})
        assert score == cross_val_score(Classifier(learner, random_state=1), X, SPECIES, cv=3).mean()
    assert search.best_score_ > 0.9
    assert search.best_estimator_[-1].run_.learner.learning_rate == 0.1


def test_settings_are_parameters_of_whichever_learner_is_set():
    estimator = clone(Regressor().set_params(learner__units=7, learner=ls.RBF()))
    assert estimator.learner == ls.RBF(units=7)
    assert {f"learner__{name}" for name in ls.RBF.model_fields} < estimator.get_params().keys()
    with pytest.raises(ls.InputError, match="did you mean 'units'"):
        estimator.set_params(learner__unit=3)
    with pytest.raises(ls.InputError, match="network that answers"):
        Classifier(ls.SOM()).fit(X, SPECIES)


@pytest.mark.parametrize("names", [["NA", "01", "1"], [7, -1, 300], [True, False, True], [2.0, 0.0, 1.0]])
def test_labels_come_back_as_given_and_the_run_can_be_saved(names, tmp_path):
    y = np.array(names)[IRIS.target]
    classifier = Classifier(ls.MLP(epochs=100), random_state=1).fit(X, y)
    assert classifier.predict(X).dtype == y.dtype
    assert classifier.score(X, y) > 0.9
    classifier.run_.save(tmp_path / "fit.learnscope")
    assert ls.load(tmp_path / "fit.learnscope").predict(X).tolist() == classifier.run_.predict(X).tolist()


def test_a_frame_may_have_text_and_gaps():
    frame = pd.DataFrame({"colour": ["red", "blue", "green"] * 10, "size": [1.0, np.nan, 2.0, 3.0, 4.0] * 6})
    y = frame["colour"] == "red"
    classifier = Classifier(random_state=1).fit(frame, y)
    assert classifier.predict(frame[1:4]).tolist() == [False, False, True]
    assert classifier.predict(frame[:1]).tolist() == [True]


def test_probabilities_of_one_layer_are_those_of_logistic_regression():
    x, y = StandardScaler().fit_transform(X)[:, :2], SPECIES == "virginica"
    learner = ls.MLP(hidden=(), loss="cross-entropy", batch_size="all", learning_rate=0.5)
    expected = LogisticRegression(C=np.inf, tol=1e-9).fit(x, y).predict_proba(x)
    np.testing.assert_allclose(Classifier(learner, random_state=1).fit(x, y).predict_proba(x), expected, atol=1e-5)


def test_several_targets():
    y = X.to_numpy() @ np.arange(8.0).reshape(4, 2) + [100, -3]
    regressor = Regressor(ls.Perceptron(learning_rate=0.05), random_state=1).fit(X, y)
    np.testing.assert_allclose(regressor.predict(X), y, atol=1e-6)
    labels = np.column_stack([SPECIES == "setosa", SPECIES == "virginica"])
    assert MultiOutputClassifier(Classifier(QUICK, random_state=1)).fit(X, labels).score(X, labels) > 0.9


def test_a_diverged_fit_fails_aloud():
    y, regressor = X.sum(axis=1), Regressor(ls.Perceptron(epochs=5), random_state=1)
    with pytest.raises(ls.InputError, match="diverged"):
        regressor.fit(X, y).set_params(learner__learning_rate=50).fit(X, y)
    with pytest.raises(NotFittedError):
        regressor.predict(X)
    with pytest.warns(FitFailedWarning, match="diverged"), pytest.warns(UserWarning, match="non-finite"):
        search = GridSearchCV(regressor, {"learner__learning_rate": [50, 0.01]}, cv=2).fit(X, y)
    assert search.best_params_ == {"learner__learning_rate": 0.01}


@pytest.mark.parametrize("name", LEARNERS)
def test_a_pickled_run_goes_on_and_back_with_the_same_bits(name):
    run = small_run(name).advance(steps=37)
    twin = pickle.loads(pickle.dumps(run))
    assert fingerprint(twin.advance(steps=300)) == fingerprint(run.advance(steps=300))
    assert fingerprint(twin.rewind(step=20)) == fingerprint(run.rewind(step=20))
