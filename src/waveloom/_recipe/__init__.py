"""The one description of a job, shared by the command line and Python."""
