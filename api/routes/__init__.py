"""One module per resource. A route turns its input into one call, and the answer back."""
