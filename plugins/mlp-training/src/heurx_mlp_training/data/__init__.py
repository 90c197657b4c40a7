"""From files and arrays to rows that are split for training, validation and test."""
