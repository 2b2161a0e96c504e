# shellcheck shell=bash
# A loader decodes whole photographs with Pillow to make thumbnails, and starves a NumPy model. The fix has libjpeg
# decode them at an eighth of their size.
prepare() { /usr/bin/python3 "$PROGRAMS/loader.py" prepare; }
run() { OPENBLAS_NUM_THREADS=1 timed traced /usr/bin/python3 "$PROGRAMS/loader.py" "$1"; }
