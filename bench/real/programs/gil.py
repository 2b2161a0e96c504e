import concurrent.futures
import pathlib
import sys

import pygments
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer


def highlight_file(path):
    return len(pygments.highlight(path.read_text(encoding="utf-8"), PythonLexer(), HtmlFormatter()))


if __name__ == "__main__":
    sources = sorted(pathlib.Path(pathlib.__file__).parent.glob("*.py"))[:80]
    pools = {"slow": concurrent.futures.ThreadPoolExecutor, "fixed": concurrent.futures.ProcessPoolExecutor}
    with pools[sys.argv[1]](2) as pool:
        print(sum(pool.map(highlight_file, sources)))
