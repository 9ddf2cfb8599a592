"""Prints "N passed, N failed" for the test cases in a file of Bazel's build events."""

import json
import sys
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlparse
from xml.etree import ElementTree


def count_cases(report: Path) -> tuple[int, int]:
    """Counts the passed and the failed cases of a JUnit report. Skipped ones are neither."""
    passed = failed = 0
    for case in ElementTree.parse(report).iter("testcase"):
        if case.find("failure") is not None or case.find("error") is not None:
            failed += 1
        elif case.find("skipped") is None and case.get("status") != "notrun":
            passed += 1
    return passed, failed


def count_event(event: dict[str, Any]) -> tuple[int, int]:
    if "targetCompleted" in event["id"]:
        return 0, int(not event.get("completed", {}).get("success", False))
    if "testResult" not in event:
        return 0, 0
    result = event["testResult"]
    reports = [output["uri"] for output in result.get("testActionOutput", []) if output["name"] == "test.xml"]
    passed, failed = count_cases(Path(unquote(urlparse(reports[0]).path))) if reports else (0, 0)
    # A test program can fail after its last case has passed.
    return passed, max(failed, int(result["status"] != "PASSED"))


def main() -> None:
    counts = [count_event(json.loads(line)) for line in Path(sys.argv[1]).read_text().splitlines()]
    print(f"{sum(passed for passed, _ in counts)} passed, {sum(failed for _, failed in counts)} failed")


if __name__ == "__main__":
    main()
