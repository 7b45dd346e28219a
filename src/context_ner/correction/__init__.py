"""Finding, reviewing and mending faults in a corpus."""
