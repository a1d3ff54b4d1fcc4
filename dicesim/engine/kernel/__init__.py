"""What kernels are written with: records, piles, dice and streams."""
