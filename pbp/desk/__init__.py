"""The GM's desk: pages rendered on the server, which load nothing from any other site."""
