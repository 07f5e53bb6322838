"""An invented claim for credits, with two rounds of reports and the tables behind them.

It is sound but for one sum: its balance leaves out the leakage, and so claims too many credits.
"""

import csv
import io
import json
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from reviews.sample import boundary, pdf

NAME = "Hollowbrook Farm (invented sample issuance)"

_AREAS = {"Brook Side": 18.4, "Chalk Pit": 12.75, "Home Close": 21.1, "West Ley": 11.75}
_SAMPLES_A_FIELD, _CORES_A_SAMPLE, _DEPTH_CM = 5, 12, 30
_CO2E_A_TONNE, _BUFFER_SHARE = 3.67, 0.2
_LEAKAGE = 12.5


@dataclass(frozen=True)
class _Sample:
    id: str
    field: str
    density: float
    carbon: float
    predicted: float

    @property
    def stock(self) -> float:
        return round(_DEPTH_CM * self.density * self.carbon, 1)


@dataclass(frozen=True)
class _Round:
    year: int
    means: tuple[float, ...]  # Of each field, in tonnes a hectare.
    emissions: float

    @property
    def stock(self) -> float:
        return round(sum(a * m for a, m in zip(_AREAS.values(), self.means, strict=True)), 2)

    @property
    def samples(self) -> list[_Sample]:
        samples: list[_Sample] = []
        for field, mean in zip(_AREAS, self.means, strict=True):
            for at in range(_SAMPLES_A_FIELD):
                density, predicted = round(1.08 + 0.04 * at, 2), round(mean + at - 2, 2)
                carbon = round(predicted * (1.06 - 0.13 * (at % 2)) / _DEPTH_CM / density, 2)
                name = f"HB{self.year % 100}{len(samples) + 1:03}"
                samples.append(_Sample(name, field, density, carbon, predicted))
        return samples

    @property
    def error(self) -> float:
        return round(100 * fmean(abs(s.stock - s.predicted) / s.stock for s in self.samples), 2)


_BASELINE = _Round(2024, (52.15, 48.62, 55.31, 46.94), emissions=71.35)
_CLAIMED = _Round(2025, (53.47, 49.81, 56.58, 48.33), emissions=66.24)


def files() -> dict[str, bytes]:
    image = {"product": "Invented satellite scene", "sensingTime": "2025-10-03T11:06:21Z"}
    return {
        **_round_files(_BASELINE, "Baseline report", {}),
        **_round_files(_CLAIMED, "Monitoring report", _claim()),
        "2025/Emissions report.pdf": pdf("emissions", total=f"{_CLAIMED.emissions}"),
        "2025/Image metadata.json": json.dumps(image | {"cloudCover": 1.8}, indent=2).encode(),
        "2025/Core positions.csv": _core_positions(),
        "2025/Fiduciary statement.pdf": pdf("statement", by="monitor"),
        "2025/Verifier's statement.pdf": pdf("statement", by="verifier"),
        "2025/Boundary.geojson": boundary(NAME),
    }


def _claim() -> dict[str, str]:
    deduction = max(_BASELINE.error, _CLAIMED.error) / 100
    gain = round((_CLAIMED.stock - _BASELINE.stock) * (1 - deduction), 2)
    as_co2e = round(gain * _CO2E_A_TONNE, 2)
    balance = as_co2e - _CLAIMED.emissions  # The wrong sum.
    credits = math.floor(balance)
    buffer = math.ceil(credits * _BUFFER_SHARE)
    tonnes = {"gain": gain, "co2e": as_co2e, "leakage": _LEAKAGE, "balance": balance}
    counts = {"credits": credits, "buffer": buffer, "issued": credits - buffer}
    return {key: f"{value:,.2f}" for key, value in tonnes.items()} | {
        key: str(value) for key, value in counts.items()
    }


def _round_files(each: _Round, title: str, claim: dict[str, str]) -> dict[str, bytes]:
    fields = [
        [name, f"{area:.2f}", f"{mean:.2f}", f"{area * mean:,.2f}"]
        for (name, area), mean in zip(_AREAS.items(), each.means, strict=True)
    ]
    figures = {
        "title": title,
        "year": str(each.year),
        "samples": str(len(each.samples)),
        "cores": str(_CORES_A_SAMPLE),
        "stock": f"{each.stock:,.2f}",
        "error": f"{each.error:.2f}",
        "emissions": f"{each.emissions:.2f}",
        "fields": fields,
        "claim": claim,
    }
    analysed = ("Depth (cm)", "Bulk density (kg/l)", "Organic carbon (%)", "Carbon stock (t/ha)")
    received = f"{each.year}-10-20"
    return {
        f"{each.year}/{title}.pdf": pdf("round", figures=json.dumps(figures)),
        f"{each.year}/Laboratory results.csv": _csv(
            ["Sample reference", "Received", *analysed],
            ([s.id, received, _DEPTH_CM, s.density, s.carbon, s.stock] for s in each.samples),
        ),
        f"{each.year}/Model results.csv": _csv(
            ["Sample id", "Field", "Sampled stock (t/ha)", "Predicted mean (t/ha)"],
            ([s.id, s.field, s.stock, s.predicted] for s in each.samples),
        ),
    }


def _core_positions() -> bytes:
    rows = (
        [sample.id, core + 1, f"{52.4002 + at / 3000:.6f}", f"{-1.1995 + core / 1200:.6f}"]
        for at, sample in enumerate(_CLAIMED.samples)
        for core in range(_CORES_A_SAMPLE)
    )
    return _csv(["Sample id", "Core", "Latitude", "Longitude"], rows)


def _csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    sheet = io.StringIO()
    csv.writer(sheet).writerows([header, *rows])
    return sheet.getvalue().encode()
