"""The program: it joins the rules (`pbp_engine`) to the forums (`pbp_adapters`)."""

__version__ = "0.2.0"
