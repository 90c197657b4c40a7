"""Hill climbing, and the pieces that searches share: descent and sampling."""
