"""Cooling schedules: curves from the initial temperature to the final one."""
