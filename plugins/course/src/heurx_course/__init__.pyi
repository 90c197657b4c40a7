from .protocol import run_course as run_course
