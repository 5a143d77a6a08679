"""The neural networks, and the loop over epochs that they share."""
