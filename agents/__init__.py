"""Networks, algorithms, replay, the agent file and the worker pool."""
