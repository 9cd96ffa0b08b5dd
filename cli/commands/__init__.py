"""The commands' arguments and help. Each imports its work when it runs, so that all start fast."""
