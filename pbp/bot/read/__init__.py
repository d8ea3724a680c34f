"""Reading threads and private messages, and storing what is new as arrivals."""
