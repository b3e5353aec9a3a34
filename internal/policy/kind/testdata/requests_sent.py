"""Reads a JSON list of URLs, and prints for each what urllib would ask for. It sends nothing."""

import json
import sys
from urllib.request import Request


def asked_for(url: str) -> list[str]:
    try:
        request = Request(url)
        host = (request.host or "").encode("idna").decode()
    except ValueError:
        return []
    return [f"http://{host}{request.selector}"] if host else []


json.dump([asked_for(url) for url in json.load(sys.stdin)], sys.stdout)
