import numpy as np

wear, fee = (grid.ravel() for grid in np.meshgrid(np.arange(1, 201) / 10000, 100 * np.arange(1, 101)))
working, loose, revised, worth = np.ones(wear.size), 0, 0, 0
again = -np.expm1(-2 * wear)
for step in range(60):
    worth += (25350 * working + (15600 - fee) * loose + 22100 * revised) / 1.035**step
    survives, loosens = np.exp(-0.004 * 1.09**step), -np.expm1(-wear * (1 + step / 10))
    working, loose, revised = (
        survives * working * (1 - loosens),
        survives * (working * loosens + 0.4 * loose + revised * again),
        survives * (0.6 * loose + revised * (1 - again)),
    )
print([float(worth.mean())])
