"""Data and objectives as they stand in a saved run's document. What is read back is checked."""

from typing import Any

import numpy as np

from learnscope.core import limits
from learnscope.core.errors import InputError
from learnscope.data.dataset import Dataset
from learnscope.data.prepared import Preparation, Prepared
from learnscope.data.scaling import Scaler
from learnscope.evolution.objectives import Objective, objective
from learnscope.lab.learners import NETWORKS
from learnscope.lab.neuroevolution import network_objective

Document = dict[str, Any]
_FACTS = ("name", "notes", "default_scaling", "named", "missing", "target_names", "target_is_guess", "classes")


def require(condition: object) -> None:
    if not condition:
        raise ValueError("the parts do not fit together")


def describe_data(data: Dataset) -> Document:
    arrays = {"inputs": data.inputs, "labels": data.labels, "values": data.values}
    return {name: getattr(data, name) for name in _FACTS} | {"columns": list(data.columns.items())} | arrays


def restore_data(document: Document) -> Dataset:
    data = Dataset.__new__(Dataset)
    for name in _FACTS:
        setattr(data, name, tuple(value) if isinstance(value := document[name], list) else value)
    data.columns = {str(name): categories and tuple(map(str, categories)) for name, categories in document["columns"]}
    data.inputs, data.labels, data.values = (document[name] for name in ("inputs", "labels", "values"))
    rows, classes = len(data.inputs), len(data.classes or ())
    require(all(isinstance(text, str) for text in (data.name, *data.notes, *data.target_names)))
    require(classes <= limits.CLASSES and all(isinstance(name, str | int | float) for name in data.classes or ()))
    require(data.inputs.shape == (rows, len(data.input_names)) and data.columns)
    require(data.values.shape == (rows, 0 if classes else len(data.target_names)))
    require(data.labels.shape == (rows if classes else 0,) and data.labels.dtype == np.int64)
    require(((data.labels >= 0) & (data.labels < classes)).all())
    require(data.inputs.dtype == data.values.dtype == np.float64)
    require(not (np.abs(data.inputs) > limits.MAGNITUDE).any() and (np.abs(data.values) <= limits.MAGNITUDE).all())
    for array in (data.inputs, data.labels, data.values):
        array.flags.writeable = False  # runs share a data set
    return data


def describe_problem(problem: Prepared | Objective) -> Document:
    if isinstance(problem, Prepared):
        return {
            "kind": "data",
            "train": describe_data(problem.train),
            "test": describe_data(problem.test),
            "options": dict(problem.options),
            "scalers": [[s.origin, s.unit, s.mean] for s in (problem.input_scaler, problem.target_scaler)],
            "levels": problem.levels,
        }
    bounds = {"bounds": np.column_stack([problem.low, problem.high]), "maximize": problem.maximize}
    if problem.origin is not None:
        data, network, score = problem.origin
        own = {"data": describe_data(data), "network": network.name, "settings": dict(network), "score": score}
        return {"kind": "network", **own, **bounds}
    return {"kind": "function" if problem.formula is None else "formula", "text": problem.name, **bounds}


def restore_problem(document: Document, extra_inputs: tuple[str, ...], given: Any) -> Prepared | Objective:
    """`given` is the Python function that the file could not hold."""
    if document["kind"] == "data":
        train, test = restore_data(document["train"]), restore_data(document["test"])
        require(len(train) and test.outline == train.outline)
        scalers = [Scaler(*arrays) for arrays in document["scalers"]]
        for scaler, width in zip(scalers, (train.inputs.shape[1], train.values.shape[1]), strict=True):
            parts = (scaler.origin, scaler.unit, scaler.mean)
            require(
                all(a.shape == (width,) and a.dtype == np.float64 and np.isfinite(a).all() for a in parts)
                and (scaler.unit > 0).all()
            )
        low, high = map(float, document["levels"])
        require(low in (0, -1) and high == 1)
        return Prepared(
            train, test, Preparation(**document["options"]), scalers[0], scalers[1], (low, high), extra_inputs
        )
    bounds, maximize = document["bounds"], bool(document["maximize"])
    if document["kind"] == "network":
        network: Any = NETWORKS[document["network"]](**document["settings"])
        return network_objective(restore_data(document["data"]), network, score=document["score"], bounds=bounds)
    if document["kind"] == "formula":
        return objective(document["text"], bounds=bounds, dimensions=len(bounds), maximize=maximize)
    if not callable(given):
        raise InputError(
            f"This run's objective is the Python function {document['text']}; give it to ls.load as objective=."
        )
    return objective(given, bounds=bounds, dimensions=len(bounds), maximize=maximize)
