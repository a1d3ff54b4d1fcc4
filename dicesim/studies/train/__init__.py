"""The `train` study."""
