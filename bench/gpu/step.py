"""Trains a model so small that launching its kernels takes longer than running them. Prints the seconds a step."""

import json
import time

import torch

LAYERS, WIDTH, STEPS = 12, 256, 1000

layers = [part for _ in range(LAYERS) for part in (torch.nn.Linear(WIDTH, WIDTH), torch.nn.ReLU())]
model = torch.nn.Sequential(*layers).cuda()
optimizer = torch.optim.SGD(model.parameters(), lr=1e-3)
batch = torch.randn(64, WIDTH, device="cuda")


def train(steps):
    for _ in range(steps):
        optimizer.zero_grad()
        model(batch).square().mean().backward()
        optimizer.step()
    torch.cuda.synchronize()


train(100)
began = time.perf_counter()
train(STEPS)
print("RESULT", json.dumps({"each": (time.perf_counter() - began) / STEPS, "steps": STEPS}))
