"""Makes runs, in processes that may fail, hang or die without harm to the study."""
