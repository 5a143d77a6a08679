"""The genetic algorithms, their operators and their objectives."""
