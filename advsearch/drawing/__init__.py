"""Pictures of trees, boards and results."""
