"""Fills an empty Indico and writes the tokens and ids to the file given."""

import json
import sys
from pathlib import Path

from indico.web.flask.app import make_app

from builders import transaction

from . import site

with transaction(make_app()):
    Path(sys.argv[1]).write_text(json.dumps(site.build()))
