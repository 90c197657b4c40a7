"""The statistics themselves: functions of arrays that know nothing of files or names."""
