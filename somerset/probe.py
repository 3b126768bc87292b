"""A container's health check: `python -m somerset.probe HOST PART`. It exits 1 unless that part is well."""

import sys
from urllib.request import Request, urlopen

if __name__ == "__main__":
    urlopen(
        Request(f"http://{sys.argv[1]}/healthz?only={sys.argv[2]}", headers={"Host": "localhost"}), timeout=10
    ).close()
