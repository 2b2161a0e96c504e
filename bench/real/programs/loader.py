import queue
import sys
import threading

import numpy
from PIL import Image

SIDE, STEPS = 224, 60


def make_photograph():
    coarse = numpy.random.default_rng(1).integers(256, size=(60, 80, 3), dtype=numpy.uint8)
    Image.fromarray(coarse).resize((3200, 2400), Image.BICUBIC).save("photograph.jpg", quality=60)


def decode_image(path):
    with Image.open(path) as image:
        if sys.argv[1] == "fixed":
            image.draft("RGB", (SIDE, SIDE))
        return numpy.asarray(image.resize((SIDE, SIDE), Image.BILINEAR), dtype=numpy.float32)


def load(batches):
    for _ in range(STEPS):
        batches.put(decode_image("photograph.jpg"))


def train_step(weights, batch):
    activations = batch.reshape(SIDE, -1) / 255
    for _ in range(8):
        activations = numpy.tanh(activations @ weights)
    return activations.mean()


def train():
    weights = numpy.random.default_rng(2).standard_normal((3 * SIDE, 3 * SIDE), dtype=numpy.float32) / 26
    batches = queue.Queue(4)
    threading.Thread(target=load, args=(batches,), name="loader").start()
    print(sum(train_step(weights, batches.get()) for _ in range(STEPS)))


if sys.argv[1] == "prepare":
    make_photograph()
else:
    train()
