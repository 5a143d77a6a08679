"""The networks as scikit-learn estimators."""

from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import check_random_state
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from learnscope.core.arrays import Array, Floats
from learnscope.core.capabilities import Predicts, Response
from learnscope.core.errors import InputError, quoted
from learnscope.core.learner import Learner
from learnscope.data.dataset import Dataset
from learnscope.data.matching import matched_inputs
from learnscope.networks.mlp import MLP
from learnscope.public import Run

__all__ = ["Classifier", "Regressor"]

_SETTING = "learner__"


class _Estimator(BaseEstimator):  # type: ignore[misc]
    def __init__(
        self,
        learner: Learner | None = None,
        *,
        scaling: str = "standard",
        shuffle: bool = True,
        random_state: Any = None,
    ):
        self.learner, self.scaling, self.shuffle, self.random_state = learner, scaling, shuffle, random_state

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        settings = self._learner if deep and isinstance(self._learner, Learner) else ()
        return {**super().get_params(deep), **{_SETTING + name: value for name, value in settings}}

    def set_params(self, **params: Any) -> Self:
        """A learner is frozen, so it is replaced by a changed copy."""
        super().set_params(**{name: value for name, value in params.items() if not name.startswith(_SETTING)})
        if settings := {name.removeprefix(_SETTING): params[name] for name in params if name.startswith(_SETTING)}:
            self.learner = self._learner.changed(**settings)
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "run_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    @property
    def _learner(self) -> Learner:
        return MLP() if self.learner is None else self.learner

    def _training_data(self, X: Any, y: Any, **checks: Any) -> tuple[Any, Array]:
        self.__dict__.pop("run_", None)  # a fit that fails must not leave the last one's answers behind
        if not isinstance(self._learner, Learner) or not isinstance(self._learner, Predicts):
            given = self._learner.name if isinstance(self._learner, Learner) else self._learner
            raise InputError(f"learner must be a network that answers, such as ls.MLP(), not {quoted(given)}.")
        array, y = validate_data(self, X, y, **_input_checks(X), **checks)
        return X if _is_frame(X) else array, y

    def _learn(self, data: Dataset) -> Self:
        chance = check_random_state(self.random_state)
        seed = int(self.random_state if isinstance(self.random_state, Integral) else chance.randint(2**31 - 1))
        run = Run(self._learner, data, seed=seed, scaling=self.scaling, shuffle=self.shuffle).advance()
        if run.divergence:
            raise InputError(run.divergence)
        self.run_ = run
        return self

    def _respond(self, X: Any) -> Response:
        check_is_fitted(self)
        array = validate_data(self, X, reset=False, **_input_checks(X))
        moment = self.run_.moment()
        assert isinstance(moment.learner, Predicts)
        inputs = matched_inputs(Dataset(X if _is_frame(X) else array), moment.problem.train)
        return moment.learner.respond(moment.state, moment.problem, inputs).checked()


def _is_frame(X: Any) -> bool:
    return hasattr(X, "columns")


def _input_checks(X: Any) -> dict[str, Any]:
    """A data frame may have columns of text, which the data set codes."""
    return {"dtype": None if _is_frame(X) else np.float64, "ensure_all_finite": "allow-nan"}


def _learns_probabilities(classifier: "Classifier") -> bool:
    learner = classifier.run_.learner if hasattr(classifier, "run_") else classifier._learner
    return isinstance(learner, MLP) and (learner.loss == "cross-entropy" or learner.output_activation == "softmax")


class Classifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    """A network, by default `ls.MLP()`, as a classifier. Its settings are the parameters `learner__NAME`."""

    def fit(self, X: Any, y: Any) -> Self:
        X, y = self._training_data(X, y)
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        if len(self.classes_) == 1:
            raise InputError(f"y has only one class, {quoted(self.classes_[0])}, and a classifier needs two.")
        # Named afterwards, because a data set would read "NA" as missing and "01" as 1.
        data = Dataset(X, labels, task="classification")
        data.classes = tuple(name if type(name) in (int, float) else str(name) for name in self.classes_.tolist())
        return self._learn(data)

    def predict(self, X: Any) -> Array:
        labels = self._respond(X).labels
        return np.asarray(self.classes_[labels])

    def decision_function(self, X: Any) -> Floats:
        """A column for each class, of which the highest wins; for two classes one score, which divides them at 0."""
        evidence = self._respond(X).evidence
        return evidence[:, 0] if evidence.shape[1] == 1 else evidence

    @available_if(_learns_probabilities)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Floats:
        """Only with cross-entropy or softmax outputs. Several sigmoids are divided by their sum."""
        y = self._respond(X).outputs
        y = np.hstack([1 - y, y]) if y.shape[1] == 1 else np.maximum(y, np.finfo(float).tiny)
        return np.asarray(y / y.sum(axis=1, keepdims=True))


class Regressor(RegressorMixin, _Estimator):  # type: ignore[misc]
    """A network, by default `ls.MLP()`, as a regressor. Its settings are the parameters `learner__NAME`."""

    def fit(self, X: Any, y: Any) -> Self:
        X, y = self._training_data(X, y, multi_output=True, y_numeric=True)
        self._target_shape = y.shape[1:]
        return self._learn(Dataset(X, y, task="regression"))

    def predict(self, X: Any) -> Floats:
        return self._respond(X).outputs.reshape(-1, *self._target_shape)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags
