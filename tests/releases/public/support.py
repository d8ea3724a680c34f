import re


def items(text):
    return [" ".join(item.split()) for item in text.split(";")]


def name_of(item):
    return re.match(r"[\w.-]+", item)[0]
