"""Neural gas (Martinetz and Schulten, 1991), as a learner of your own in plain NumPy."""

import numpy as np

import learnscope as ls


class NeuralGas(ls.Unsupervised):
    """Every unit moves towards the sample, and the less so the more units are nearer."""

    units: int = ls.setting(20, "Units", "How many share the data.", ge=1)
    learning_rate: float = ls.setting(0.5, "Learning rate", "The nearest unit's, at first.", ge=0, le=1, live=True)
    reach: float = ls.setting(10.0, "Reach", "The rank at which the pull is 1/e, at first.", gt=0, live=True)

    def start_arrays(self, x, d, rng):
        return {"units": rng.uniform(x.min(axis=0), x.max(axis=0), (self.units, x.shape[1]))}

    def learn_sample(self, arrays, sample):
        w, fading = arrays["units"], 0.01**sample.progress
        ranks = np.linalg.norm(sample.x - w, axis=1).argsort().argsort()
        pulls = np.exp(-ranks / (self.reach * fading))
        w += self.learning_rate * fading * pulls[:, None] * (sample.x - w)


if __name__ == "__main__":
    run = ls.Run(NeuralGas(epochs=20), ls.dataset("moons"), seed=1)
    print(run.step())
    print(run.advance().metrics)
