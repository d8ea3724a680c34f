"""Posts out of each service's JSON. Nothing here makes a request, so saved answers are read the same way."""
