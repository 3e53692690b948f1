"""The statements of ../fields/physics.cu and ../fields/data.cu for the Python peers."""

from everyday import tap
from peers import Array, Function, Peer
from rows import Noise, Row, on


def integers(limit: int, dtype: str, *shapes: tuple[int, ...]) -> Function:
    return lambda noise: tuple(noise(*shape, limit=limit, dtype=dtype) for shape in shapes)


def q_criterion(u: Array) -> Array:
    def slope(of: int, along: int) -> Array:
        def at(k: int) -> Array:
            return u[(of, *(tap(k if axis == along else 1, 3) for axis in range(3)))]

        return 0.5 * (at(2) - at(0))

    return -0.5 * sum(slope(k // 3, k % 3) * slope(k % 3, k // 3) for k in range(9))


def restriction(fine: Array) -> Array:
    low, middle, high = slice(0, -2, 2), slice(1, -1, 2), slice(2, None, 2)
    rows = fine[low] + 2 * fine[middle] + fine[high]
    return (rows[:, low] + 2 * rows[:, middle] + rows[:, high]) / 16


def physics(peer: Peer) -> dict[str, Row]:
    xp = peer.xp

    def euler_flux(u: Array) -> Array:
        u = 1 + u
        speed = u[:, 1] / u[:, 0]
        pressure = 0.4 * (u[:, 2] + 2 - 0.5 * u[:, 1] * speed)
        flux = xp.stack([u[:, 1], u[:, 1] * speed + pressure, (u[:, 2] + pressure) * speed], 1)
        wave = (abs(speed) + xp.sqrt(1.4 * pressure / u[:, 0]))[:, None]
        return 0.5 * (flux[:-1] + flux[1:] - xp.maximum(wave[:-1], wave[1:]) * (u[1:] - u[:-1]))

    def band_radiance(temperature: Array, wavelength: Array, response: Array) -> Array:
        temperature, wavelength = 200 + 100 * temperature, 8 + 4 * wavelength
        excess = xp.expm1(14388 / (wavelength * temperature))
        return (response * 1.19e8 / wavelength**5 / excess).sum(2)

    def boris_push(v: Array, kick: Array, t: Array) -> Array:
        kick, t = 0.1 * kick, 0.1 * t
        before = v + kick
        s = 2 * t / (1 + (t * t).sum(1, keepdims=True))
        return before + xp.linalg.cross(before + xp.linalg.cross(before, t), s) + kick

    def dedisperse(power: Array, delay: Array) -> Array:
        return power[peer.arange(200)[:, None], delay + peer.arange(20000)].sum(1)

    def with_delays(noise: Noise) -> tuple[Array, ...]:
        return noise(200, 21000), noise(48, 200, 1, limit=1000, dtype="int32")

    def back_projection(sinogram: Array, cosine: Array, sine: Array) -> Array:
        place = peer.astype(peer.arange(512), "float32")
        down = peer.astype(place[:, None, None] * cosine, "int32")
        across = peer.astype(place[:, None] * sine, "int32")
        return sinogram[peer.arange(360), down + across].sum(2)

    def ising_energy(bits: Array) -> Array:
        spins = 2 * peer.astype(bits, "int32") - 1
        return -(spins * (xp.roll(spins, 1, 1) + xp.roll(spins, 1, 2))).sum((1, 2))

    def clipped_stack(frames: Array) -> Array:
        margin = 1.5 * xp.sqrt(peer.var(frames, 0)) - abs(frames - frames.mean(0))
        weight = xp.clip(8 * margin, 0, 1)
        return (weight * frames).sum(0) / weight.sum(0)

    return {
        "euler_flux": Row(euler_flux, on((16000000, 3))),
        "q_criterion": Row(q_criterion, on((3, 320, 320, 320))),
        "band_radiance": Row(band_radiance, on((1500, 1500, 1), (40,), (40,))),
        "boris_push": Row(boris_push, on(*3 * [(12000000, 3)])),
        "dedisperse": Row(dedisperse, with_delays),
        "back_projection": Row(back_projection, on((360, 1100), (360,), (360,))),
        "qubit_gate": Row(
            lambda state, gate: (gate * state).sum(2), on((2048, 1, 2, 16384), (2, 2, 1))
        ),
        "ising_energy": Row(ising_energy, integers(2, "int8", (200, 1000, 1000))),
        "restriction": Row(restriction, on((8193, 8193))),
        "clipped_stack": Row(clipped_stack, on((24, 1500, 1700))),
    }


def data(peer: Peer) -> dict[str, Row]:
    xp = peer.xp

    def allele_frequency(genotypes: Array) -> Array:
        called = genotypes < 3
        alleles = xp.where(called, genotypes, 0).sum(0)
        return peer.astype(alleles, "float32") / peer.astype(2 * called.sum(0), "float32")

    def skinning(points: Array, weights: Array, bones: Array, which: Array) -> Array:
        return (weights * (bones[which] * points).sum(3)).sum(1)

    def with_bones(noise: Noise) -> tuple[Array, ...]:
        vertices = 5000000
        floats = noise(vertices, 1, 1, 4), noise(vertices, 4, 1), noise(80, 3, 4)
        return *floats, noise(vertices, 4, limit=80, dtype="int32")

    def alpha_blend(front: Array, back: Array) -> Array:
        front, back = peer.astype(front, "int32"), peer.astype(back, "int32")
        alpha = front[..., 3:]
        return peer.astype((front[..., :3] * alpha + back * (255 - alpha)) >> 8, "uint8")

    def ray_clearance(rays: Array, centres: Array, radii: Array) -> Array:
        along = (rays * centres).sum(2, keepdims=True) / (rays * rays).sum(2, keepdims=True)
        return xp.amin(xp.sqrt(((centres - along * rays) ** 2).sum(2)) - 0.1 * radii, 1)

    def box_overlap(a: Array, b: Array) -> Array:
        low, high = xp.maximum(a[:, :, 0], b[:, :, 0]), xp.minimum(a.sum(2), b.sum(2))
        both = xp.clip(high - low, 0, None).prod(2)
        return both / (a[:, :, 1].prod(2) + b[:, :, 1].prod(2) - both + 1e-3)

    def log_softmax(x: Array) -> Array:
        top = xp.amax(x, 1, keepdims=True)
        return x - (xp.log(xp.exp(x - top).sum(1, keepdims=True)) + top)

    def distillation(teacher: Array, student: Array) -> Array:
        log_p, log_q = log_softmax(4 * teacher), log_softmax(4 * student)
        return (xp.exp(log_p) * (log_p - log_q)).sum(1)

    def with_items(noise: Noise) -> tuple[Array, ...]:
        return noise(1000000, 64), noise(80000, 20, limit=1000000, dtype="int32")

    return {
        "mismatches": Row(
            lambda reads, references: (reads != references).sum(2),
            integers(4, "uint8", (3000, 1, 150), (1000, 150)),
        ),
        "allele_frequency": Row(allele_frequency, integers(4, "uint8", (5000, 50000))),
        "annuity": Row(
            lambda mortality, discount: (xp.cumprod(1 - 0.03 * mortality, 1) * discount).sum(1),
            on((600000, 100), (100,)),
        ),
        "skinning": Row(skinning, with_bones),
        "alpha_blend": Row(
            alpha_blend, integers(256, "uint8", (20, 1080, 1920, 4), (20, 1080, 1920, 3))
        ),
        "ray_clearance": Row(ray_clearance, on((2000000, 1, 3), (100, 3), (100,))),
        "box_overlap": Row(box_overlap, on((7000, 1, 2, 2), (1, 7000, 2, 2))),
        "distillation": Row(distillation, on((16000, 2000), (16000, 2000))),
        "embedding_bag": Row(lambda table, items: table[items].mean(1), with_items),
        "viterbi_step": Row(
            lambda scores, transitions, emissions: xp.amax(scores + transitions, 1) + emissions,
            on((200000, 48, 1), (48, 48), (200000, 48)),
        ),
    }


def more_fields(peer: Peer) -> dict[str, Row]:
    return physics(peer) | data(peer)
