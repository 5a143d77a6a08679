"""Speed, measured beside the peers in one run. `scripts/benchmark` runs it all."""
