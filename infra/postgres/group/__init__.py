"""What people enter for the group as a whole: explanations, adjustments and the settings of the reconciliation."""
