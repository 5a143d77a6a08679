"""FANN in double precision (Debian's libfann-dev). Its loops run in C; Python calls it once an epoch."""

import ctypes
import tempfile
from ctypes import c_float, c_uint, c_void_p
from ctypes.util import find_library

import numpy as np

SIGMOID, INCREMENTAL, LINEAR_ERROR = 3, 0, 0


def installed():
    return find_library("doublefann") is not None


class Fann:
    def __init__(self, sizes, inputs, wanted, rate, momentum):
        self.c = c = ctypes.CDLL(find_library("doublefann"))
        c.fann_create_standard_array.restype = c.fann_read_train_from_file.restype = c_void_p
        self.net = c_void_p(c.fann_create_standard_array(len(sizes), (c_uint * len(sizes))(*sizes)))
        self.rows = len(inputs)
        with tempfile.NamedTemporaryFile("w") as file:
            np.savetxt(file, np.hstack([inputs, wanted]), header=f"{self.rows} {sizes[0]} {sizes[-1]}", comments="")
            file.flush()
            self.data = c_void_p(c.fann_read_train_from_file(file.name.encode()))
        c.fann_set_activation_function_hidden(self.net, SIGMOID)
        c.fann_set_activation_function_output(self.net, SIGMOID)
        c.fann_set_training_algorithm(self.net, INCREMENTAL)
        c.fann_set_train_error_function(self.net, LINEAR_ERROR)
        c.fann_set_learning_rate(self.net, c_float(rate))
        c.fann_set_learning_momentum(self.net, c_float(momentum))

    def train(self, epochs):
        for _ in range(epochs):
            self.c.fann_train_epoch(self.net, self.data)
        return epochs * self.rows

    def answer_all(self):
        self.c.fann_test_data(self.net, self.data)
        return self.rows
