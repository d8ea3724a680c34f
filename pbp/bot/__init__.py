"""The bot: it reads what is new, plays what is due and sends what is waiting."""
