"""Django settings. Everything that an operator sets comes from `environment`."""

from config.settings.accounts import *
from config.settings.api import *
from config.settings.base import *
from config.settings.environment import *
from config.settings.oauth import *
from config.settings.pages import *
from config.settings.stores import *
