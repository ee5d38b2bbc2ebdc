"""Actor-critic learning, with a network for each situation and perhaps an LSTM."""
