"""Fits polynomials to the directional albedo of the material's lobes, and prints src/shading/material/albedo_fits.glsl.

    python tools/fit_albedo.py | clang-format --assume-filename=fits.glsl > src/shading/material/albedo_fits.glsl

Each integral here mirrors a lobe in microfacets.glsl or sheen.glsl; the white-furnace tests fail if the two part ways.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Terms = dict[tuple[int, ...], float]

CASES = 3000  # Points of each fit
LATTICE = (4181, 2584)  # Consecutive Fibonacci numbers: the points of each integral, and their stride
SHARP_ROUGHNESS = 0.03
LEAST_SHEEN_ROUGHNESS = 0.07
LEAST_COSINE = 0.005


def lattice() -> tuple[Array, Array]:
    """An angle and a height in (0, 1) for each point."""
    count, stride = LATTICE
    index = np.arange(count, dtype=np.float64)
    return 2 * np.pi * (index * stride % count + 0.5) / count, (index + 0.5) / count


def ggx_integrals(view: Array, alpha: Array) -> tuple[float, float]:
    """The albedo of white GGX, and the mean of Schlick's (1 - cos)^5 over what it reflects."""
    stretch = np.append(alpha, 1)
    stretched = view * stretch / np.linalg.norm(view * stretch)
    angle, height = lattice()
    share = 2 * height  # Squaring the height crowds the points on the steep facets, which lose the light
    z = height**2 * (1 + stretched[2]) - stretched[2]
    ring = np.sqrt(1 - z * z)
    facets = (np.stack([ring * np.cos(angle), ring * np.sin(angle), z], axis=1) + stretched) * stretch
    facets /= np.linalg.norm(facets, axis=1, keepdims=True)
    cosine = facets @ view
    light = 2 * cosine[:, None] * facets - view
    rise = np.maximum(light[:, 2], 0)
    view_length = np.linalg.norm(view * stretch)
    light_length = np.linalg.norm(light * stretch, axis=1)
    weight = share * rise * (view[2] + view_length) / (rise * view_length + view[2] * light_length)
    return float(weight.mean()), float((weight * (1 - cosine) ** 5).mean() / weight.mean())


def sheen_lambda(cosine: Array, alpha: float) -> Array:
    blend = (1 - alpha) ** 2
    rough = np.array([21.5473, 3.82987, 0.19823, -1.97760, -4.32054])
    smooth = np.array([25.3245, 3.32435, 0.16801, -1.27393, -4.85967])
    a, b, c, d, e = rough + blend * (smooth - rough)
    near = np.minimum(cosine, 1 - cosine)
    curve = a / (1 + b * near**c) + d * near + e
    middle = a / (1 + b * 0.5**c) + d * 0.5 + e
    return np.asarray(np.exp(np.where(cosine < 0.5, curve, 2 * middle - curve)))


def sheen_albedo(cosine: float, roughness: float) -> float:
    alpha = roughness**2
    angle, height = lattice()
    z = height**2
    toward = np.sqrt((1 - z * z) * (1 - cosine**2)) * np.cos(angle) + z * cosine
    sine_squared = np.maximum(1 - (z + cosine) ** 2 / (2 + 2 * toward), 0)
    density = (2 + 1 / alpha) * sine_squared ** (0.5 / alpha) / (2 * np.pi)
    masking = 1 + sheen_lambda(np.array(cosine), alpha) + sheen_lambda(z, alpha)
    return float((density / (4 * cosine * masking) * 2 * height).mean() * 2 * np.pi)


def fit(variables: Sequence[Array], degree: int, target: Array, factor: Array, weight: Array) -> tuple[Terms, float]:
    """The polynomial p that brings factor * p nearest to the target, and the largest weighted error."""
    powers = [each for each in product(range(degree + 1), repeat=len(variables)) if sum(each) <= degree]
    columns = np.stack([np.prod(np.stack(variables, axis=1) ** np.array(each), axis=1) for each in powers], axis=1)
    columns *= (factor * weight)[:, None]
    emphasis = np.ones_like(target)
    for _ in range(12):  # Lawson's iteration leans from least squares toward the least largest error
        root = np.sqrt(emphasis)
        solution = np.linalg.lstsq(columns * root[:, None], target * weight * root, rcond=None)[0]
        error = np.abs(columns @ solution - target * weight)
        emphasis *= np.sqrt(error / error.mean()) + 0.1
    return dict(zip(powers, solution.tolist(), strict=True)), float(error.max())


def evaluate(terms: Terms, variables: Sequence[Array]) -> Array:
    points = np.stack(variables, axis=1)
    return np.asarray(sum(value * np.prod(points ** np.array(powers), axis=1) for powers, value in terms.items()))


def rows(terms: Terms) -> list[Terms]:
    """The factor of each power of the first variable, highest first."""
    highest = max(powers[0] for powers in terms)
    return [{key[1:]: value for key, value in terms.items() if key[0] == power} for power in range(highest, -1, -1)]


def horner(terms: Terms, names: str) -> str:
    if not names:
        return f"{terms[()]:.6f}"
    parts = [horner(row, names[1:]) for row in rows(terms)]
    text = parts[0]
    for part in parts[1:]:
        text = f"{part} + {names[0]} * ({text})" if " " in text else f"{part} + {names[0]} * {text}"
    return text


def print_function(name: str, comment: str, result: tuple[Terms, float]) -> None:
    terms, error = result
    names = "xyzw"[: len(next(iter(terms)))]
    parts = [horner(row, names[1:]) for row in rows(terms)]
    print(f"// {comment} Largest error: {error:.4f}.")
    print(f"float {name}({', '.join(f'float {each}' for each in names)}) {{\n    float sum = {parts[0]};")
    for part in parts[1:]:
        print(f"    sum = sum * x + ({part});")
    print("    return sum;\n}\n")


def spread(generator: np.random.Generator, least: float) -> Array:
    """Values from `least` to 1, crowded at both ends, where a polynomial strays first."""
    return np.asarray(least + (1 - least) * np.sin(generator.random(CASES) * np.pi / 2) ** 2)


def views(cosine: Array, azimuth: Array) -> Array:
    sine = np.sqrt(1 - cosine**2)
    return np.stack([sine * np.cos(azimuth), sine * np.sin(azimuth), cosine], axis=1)


def fit_ggx(generator: np.random.Generator) -> None:
    ones = np.ones(CASES)
    roughness = spread(generator, SHARP_ROUGHNESS)
    alpha = roughness**2
    # Half the cases are spread evenly over the stretched cosine, which reaches the dip at grazing angles.
    cosine = spread(generator, LEAST_COSINE)
    cosine[::2] = (cosine * alpha / np.sqrt(1 - cosine**2 * (1 - alpha**2)))[::2].clip(LEAST_COSINE)
    view = views(cosine, 0 * ones)
    albedo, schlick = np.array([ggx_integrals(v, np.array([a, a])) for v, a in zip(view, alpha, strict=True)]).T
    stretched = cosine / np.sqrt(cosine**2 + alpha**2 * (1 - cosine**2))
    isotropic = fit([stretched, roughness], 7, albedo, ones, 1 / albedo)
    print_function("ggx_albedo_fit", "x: the stretched cosine; y: roughness.", isotropic)
    typical = 1 - schlick**0.2
    print_function(
        "facet_cosine_fit",
        "As above. Times alpha, the step from the cosine to that of the mean Fresnel term.",
        fit([stretched, roughness], 5, typical - cosine, alpha, 5 * (1 - typical) ** 4 + 0.02),
    )

    narrow = spread(generator, SHARP_ROUGHNESS) ** 2
    alphas = np.stack([narrow + (1 - narrow) * spread(generator, 0), narrow], axis=1)
    view = views(spread(generator, 0.02), generator.random(CASES) * np.pi / 2)
    albedo = np.array([ggx_integrals(v, a)[0] for v, a in zip(view, alphas, strict=True)])
    slopes = (view[:, :2] * alphas) ** 2
    stretched = view[:, 2] / np.sqrt(view[:, 2] ** 2 + slopes.sum(axis=1))
    roughness = np.mean(alphas**2, axis=1) ** 0.25
    lean = (slopes[:, 0] - slopes[:, 1]) / (view[:, 2] ** 2 + slopes.sum(axis=1))
    elongation = (alphas[:, 0] ** 2 - alphas[:, 1] ** 2) / (alphas**2).sum(axis=1)
    rest = albedo - evaluate(isotropic[0], [stretched, roughness])
    print_function(
        "anisotropic_albedo_fit",
        "As above; z: the view's lean; w: elongation. Times w, what anisotropy adds.",
        fit([stretched, roughness, lean, elongation], 4, rest, elongation, 1 / albedo),
    )


def fit_sheen(generator: np.random.Generator) -> None:
    roughness = spread(generator, LEAST_SHEEN_ROUGHNESS)
    cosine = LEAST_COSINE + (1 - LEAST_COSINE) * spread(generator, 0) ** 2
    albedo = np.array([sheen_albedo(c, r) for c, r in zip(cosine, roughness, strict=True)])
    variables = [np.sqrt(cosine / (cosine + roughness)), np.sqrt(roughness)]
    print_function(
        "sheen_albedo_fit",
        "x: sqrt(cosine / (cosine + roughness)); y: sqrt(roughness).",
        fit(variables, 7, albedo, np.ones(CASES), 1 / np.maximum(albedo, 1)),
    )


def main() -> None:
    print("// Written by tools/fit_albedo.py.")
    print("#ifndef DAPPLE_SHADING_MATERIAL_ALBEDO_FITS_GLSL\n#define DAPPLE_SHADING_MATERIAL_ALBEDO_FITS_GLSL\n")
    generator = np.random.default_rng(0)
    fit_ggx(generator)
    fit_sheen(generator)
    print("#endif")


if __name__ == "__main__":
    main()
