"""Turning reports into text: for forums, the terminal, the desk and exports."""
