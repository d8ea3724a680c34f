"""The pbp1 scheme: dice that anyone can check."""
