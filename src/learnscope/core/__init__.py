"""What every other package stands on: settings, the learner protocol, scenes and formulas."""
