"""Hill climbing, and the pieces that searches share: descent, sampling and mixes of neighbourhoods."""
