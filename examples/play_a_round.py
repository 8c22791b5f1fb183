"""Declares for your pieces in a running fight and, if you are the GM, resolves the round. Standard library only.

TIRADA_TOKEN=tirada_... python examples/play_a_round.py http://127.0.0.1:8000 "The Night Ferry"
"""

import json
import os
import sys
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen


def main(site: str, campaign_name: str) -> None:
    def call(method: str, route: str, body: object = None) -> Any:
        headers = {"Authorization": f"Bearer {os.environ['TIRADA_TOKEN']}", "Content-Type": "application/json"}
        data = None if body is None else json.dumps(body).encode()
        try:
            with urlopen(Request(f"{site}/api/v1/{route}", data, headers, method=method)) as reply:
                return json.load(reply)
        except HTTPError as error:
            sys.exit(f"{method} {route}: {error.code} {error.read().decode()}")

    campaigns = {each["name"]: each for each in call("GET", "campaigns/")["results"]}
    if campaign_name not in campaigns:
        sys.exit(f"Choose one of: {', '.join(campaigns)}")
    campaign = campaigns[campaign_name]
    running = [each for each in call("GET", f"campaigns/{campaign['id']}/encounters/")["results"] if each["running"]]
    if not running:
        sys.exit("No fight is running.")
    fight = f"encounters/{running[0]['id']}/"

    for piece in call("GET", fight)["pieces"]:
        if piece["may_declare"] and not piece["declared"]:
            route = f"{fight}pieces/{piece['id']}/declaration/"
            # The offer's `slots` list everything possible; this client just confirms the standing order.
            call("PUT", route, {"orders": call("GET", route)["orders"]})
            print(f"Declared for {piece['name']}.")

    if campaign["role"] in ("gm", "co_gm"):
        call("POST", f"{fight}preview/", {"step": "lock"})
        while question := call("GET", fight)["question"]:
            call("POST", f"{fight}answer/", {"token": question["token"], "choice": question["choices"][0]["value"]})
        preview = call("GET", f"{fight}preview/")
        result = call("POST", f"{fight}results/", {"digest": preview["digest"], "end": preview["decided"]})
        print(result["title"], *(event["text"] for event in result["events"]), sep="\n")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(site=sys.argv[1], campaign_name=sys.argv[2])
