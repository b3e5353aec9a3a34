"""Reads a JSON list of To headers, and prints for each whom the standard library would send to."""

import json
import sys
from email.message import EmailMessage
from email.utils import getaddresses, parseaddr


def recipients(to: str) -> list[str]:
    found = [address for _, address in getaddresses([to])]
    found.append(parseaddr(to)[1])  # as smtplib's sendmail reads it
    message = EmailMessage()
    try:
        message["To"] = to
        found += [address.addr_spec for address in message["To"].addresses]
        found += [address for _, address in getaddresses([message["To"]])]  # as send_message does
    except (ValueError, IndexError, AttributeError, TypeError):
        pass  # the message is never sent
    return [address for address in found if address not in ("", "<>")]


json.dump([recipients(to) for to in json.load(sys.stdin)], sys.stdout)
