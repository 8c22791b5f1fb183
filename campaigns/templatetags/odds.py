"""Filters that write chances and decimals in the reader's language."""

from django import template

from campaigns.odds import display

register = template.Library()
register.filter("percent", display.percent)
register.filter("decimal", display.decimal)
