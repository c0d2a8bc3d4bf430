"""Which of Bokeh's files a report holds, and where an install puts them.

`fetch_networks.py` reads this module before any library is installed, so it imports none.
Installing Bokeh itself would take 44 MB for these 1.4.
"""

from pathlib import Path

FOLDER = Path(__file__).with_name("bokeh_files")
REQUIREMENT = "bokeh==3.9.2"

SHA256 = {
    "bokeh.min.js": "532c29e9d071a023b60ca0fea169a1195e100cbd0eb85fe20ba1fc0587fefd48",
    "bokeh-api.min.js": "d7ca86ec015a3e10e9f3c4e5a8cf7b37d622a18c86efe0b45b05e44b2d952f1d",
}
