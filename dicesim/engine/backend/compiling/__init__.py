"""Turns kernels into machine code, keeps it between runs, and explains what would not compile."""
