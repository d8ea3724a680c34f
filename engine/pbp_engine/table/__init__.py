"""Characters, resources, effects, tales and turns."""
