import gc

from hypothesis import HealthCheck, settings

gc.set_threshold(50_000, 3, 3)  # as the command does

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
