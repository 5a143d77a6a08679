"""How a student solves each built-in lesson, with nothing but its open controls."""

from itertools import product

import numpy as np

import learnscope as ls
from learnscope.networks.polygons import network_over


class Student:
    """At one stage. Each action refuses a control that is locked."""

    def __init__(self, stage, seed=None):
        self.stage, self.seed, self.chosen, self.experiments = stage, seed, {}, []
        self.run = stage.start(seed)

    def _use(self, *controls):
        assert all(map(self.stage.is_open, controls)), f"locked: {controls}"

    def restart(self, **settings):
        self._use(*settings)
        self.chosen |= settings
        self.run = self.stage.start(self.seed, **self.chosen)
        return self

    def change(self, **settings):
        self._use(*settings)
        self.chosen |= settings
        self.run.change(**settings)
        return self

    def play(self, **amount):
        self.run.advance(**amount)
        return self

    def type(self, *layers):
        self._use("weights")
        self.run.set_weights(layers)
        return self

    def drag(self, points):
        self._use("weights")
        for unit, point in enumerate(points):
            self.run.move_center(unit, point)
        return self

    def draw(self, region, *holes):
        self._use("polygons")
        learner, weights = network_over(self.run.learner, [region], holes)
        self.run = ls.Run(learner, self.stage.subject, seed=self.run.seed, weights=weights, **self.stage.run_options)
        return self

    def mate(self, first, second, cut):
        self._use("matings")
        self.run.mate([first - 1, second - 1], [cut])
        return self

    def validate(self, **vary):
        self._use(*vary)
        self.experiments.append(ls.validate(self.run.learner, self.stage.subject, vary=vary, seed=self.run.seed))
        return self


def polygon(corners, radius, turn=0.0):
    angles = turn + 2 * np.pi * np.arange(corners) / corners
    return radius * np.column_stack([np.cos(angles), np.sin(angles)])


def square(half):
    return polygon(4, half * 2**0.5, np.pi / 4)


def choose_by_validation(student):
    best = min(student.experiments[-1].summary, key=lambda entry: entry["mean"]["test_rmse"])
    student.restart(**best["settings"]).play(epochs=1)


# A mouse misses the clusters' middles a little.
MIDDLES = np.array(list(product((-2, 0, 2), repeat=2))) + np.random.default_rng(0).uniform(-0.15, 0.15, (9, 2))

# For each goal, what its text and hint say.
SOLUTIONS = {
    "neuron": [lambda s: s.type([[1, 1, -1]]), lambda s: s.type([[-1, -1, 1]]), lambda s: s.type([[0, 1, 1]])],
    "perceptron": [lambda s: s.play(steps=3), lambda s: s.play(), lambda s: s.type([[1, -0.5, 0.75]])],
    "xor": [
        lambda s: s.play(epochs=12),
        lambda s: s.restart(pocket=True).play(epochs=50),
        lambda s: s.restart(pocket=True).play(epochs=100),
    ],
    "regions": [
        lambda s: s.type([[-0.5, 1, 1], [-1.5, 1, 1]], [[-0.5, 1, -1]]),
        lambda s: s.draw(polygon(5, 1.4)),
        lambda s: s.draw(square(2), square(0.7)),
    ],
    "backpropagation": [
        lambda s: s.play(epochs=20),
        lambda s: s.change(steepness=3).play(epochs=70),
        lambda s: s.play(steps=1),
    ],
    "momentum": [
        lambda s: s.play(),
        lambda s: s.restart(momentum=0.9).play(),
        lambda s: s.restart(learning_rate=3, momentum=0.99).play(epochs=40),
        lambda s: s.restart(learning_rate=1, momentum=0).play(),
    ],
    "overfitting": [
        lambda s: s.restart(units=4).play(epochs=1),
        lambda s: s.restart(units=20).play(epochs=1),
        lambda s: s.validate(units=[2, 4, 8, 20, 40]),
        choose_by_validation,
    ],
    "centers": [lambda s: s.play(epochs=1), lambda s: s.drag(MIDDLES), lambda s: s.restart(centers="kohonen").play()],
    "conscience": [
        lambda s: s.play(),
        lambda s: s.restart(start_weights="samples").play(),
        lambda s: s.restart(start_weights="random", conscience="frequency").play(),
    ],
    "maps": [
        lambda s: s.play(),
        lambda s: s.restart(radius=2.5).play(),
        lambda s: s.restart(rows=1, columns=20).play(),
        lambda s: s.restart(radius=2.5).play(),
    ],
    "lvq": [lambda s: s.play(epochs=50), lambda s: s.play(), lambda s: s.restart(units=16).play()],
    "selection": [
        lambda s: s.mate(1, 2, cut=4).mate(2, 4, cut=2),
        lambda s: s.play(generations=20),
        lambda s: s.restart(tournament_size=10).play(generations=4),
    ],
    "operators": [
        lambda s: s.play(),
        lambda s: s.restart(crossover_rate=0, mutation_rate=0.1).play(),
        lambda s: s.restart(crossover_rate=0.9).play(),
        lambda s: s.play(generations=10).change(mutation_rate=1).play(generations=1),
    ],
    "niches": [
        lambda s: s.play(),
        lambda s: s.restart(sharing_radius=0.25).play(),
        lambda s: s.play(),
        lambda s: s.restart(migration_interval=100).play(),
    ],
}


def work_through(name, lesson, seed=None):
    """Yields each goal and the student who has just done it."""
    for number, stage in enumerate(lesson.stages):
        student = Student(stage, seed)
        for goal in lesson.goals_of(number):
            SOLUTIONS[name][goal](student)
            yield goal, student
