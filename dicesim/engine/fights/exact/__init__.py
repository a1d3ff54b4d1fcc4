"""Exact odds of a fight as it is written.

The fight is compiled a second time. Its dice follow a `path`, which counts through every way that
they can fall. `checkpoints` stop it before it rolls again, and save what `liveness` says it will
still read. Equal states are one node of a `graph`, through which the probability then flows.
"""
