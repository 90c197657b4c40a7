"""Items from files, generators and memory."""
