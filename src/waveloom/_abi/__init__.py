"""What crosses between Python and the kernel: the compiled recipe, the job, and the report."""
