from django import template

from campaigns.display import odds

register = template.Library()
register.filter("percent", odds.percent)
register.filter("decimal", odds.decimal)
