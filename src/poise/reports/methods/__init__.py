"""What a thesis says of each learner: its pseudocode, its reward and its cells."""
