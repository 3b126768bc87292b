"""Copy what the portal uses of the U.S. Web Design System into static/vendor/uswds.

Give it the unpacked npm package:  npm pack @uswds/uswds && tar xf uswds-uswds-*.tgz
"""

import re
import shutil
import sys
from pathlib import Path

TARGET = Path(__file__).resolve().parent.parent / "static/vendor/uswds"


def refresh(package: Path) -> None:
    css = re.sub(r"/\*# sourceMappingURL=.*?\*/", "", (package / "dist/css/uswds.min.css").read_text())
    shutil.rmtree(TARGET, ignore_errors=True)
    (TARGET / "css").mkdir(parents=True)
    (TARGET / "css/uswds.min.css").write_text(css)
    shutil.copy(package / "LICENSE.md", TARGET)
    for name in set(re.findall(r"""url\(["']?\.\./([^)"']+)""", css)):
        (TARGET / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(package / "dist" / name, TARGET / name)


if __name__ == "__main__":
    refresh(Path(sys.argv[1]))
