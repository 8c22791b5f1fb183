from django import template

from campaigns.odds import display

register = template.Library()
register.filter("percent", display.percent)
register.filter("decimal", display.decimal)
