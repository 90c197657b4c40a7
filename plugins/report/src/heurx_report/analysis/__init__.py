"""What the runs show, as numbers and sentences. Nothing here draws or writes."""
