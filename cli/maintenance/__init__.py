"""The work of the operator's commands, which reach the services directly."""
