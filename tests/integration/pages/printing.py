"""Prints workbooks with LibreOffice and pages with Chromium, and scans them with pdftoppm."""

import io
import subprocess
import tempfile
from copy import copy
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import openpyxl
from openpyxl.worksheet.page import PageMargins
from PIL import Image, ImageFilter

from cli.programs.install import ensure

_LOCALE = """<?xml version="1.0" encoding="UTF-8"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Setup/L10N">
<prop oor:name="ooSetupSystemLocale" oor:op="fuse"><value>{}</value></prop></item>
</oor:items>"""


def print_to_pdf(workbooks: dict[str, bytes], locale="ru-RU", export="pdf") -> dict[str, bytes]:
    """Each workbook, given by file name, as LibreOffice prints it. The locale sets the amounts' notation."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "profile/user").mkdir(parents=True)
        (folder / "profile/user/registrymodifications.xcu").write_text(_LOCALE.format(locale))
        for file, data in workbooks.items():
            (folder / file).write_bytes(data)
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", export, *workbooks]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return {file: (folder / file).with_suffix(".pdf").read_bytes() for file in workbooks}


def texts_of_pages(pdf: bytes) -> list[str]:
    done = subprocess.run(["pdftotext", "-layout", "-", "-"], input=pdf, check=True, capture_output=True)
    return done.stdout.decode().split("\f")[:-1]


def print_in_browser(html: bytes) -> bytes:
    """As Chromium prints a page by default: with the time above it, and its address and number under it."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "report.html").write_bytes(html)
        flags = ["--headless", "--no-sandbox", "--disable-background-networking", f"--user-data-dir={folder}"]
        command = ["chromium", *flags, "--print-to-pdf=report.pdf", "report.html"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return (folder / "report.pdf").read_bytes()


def restyled(xlsx: bytes, *, font="Arial", vertical="top", margins=False, fit=True) -> bytes:
    """The workbook as someone re-saved it. `margins` adds a running title, a date and page numbers."""
    book = openpyxl.load_workbook(io.BytesIO(xlsx))
    for sheet in book:
        for cell in (cell for row in sheet.iter_rows() for cell in row):
            letters, alignment = copy(cell.font), copy(cell.alignment)
            letters.name, alignment.vertical = font, vertical
            cell.font, cell.alignment = letters, alignment
        sheet.sheet_properties.pageSetUpPr.fitToPage = fit
        if margins:
            sheet.page_margins = PageMargins(0.4, 0.4, top=0.8, bottom=0.8, header=0.3, footer=0.3)
            sheet.oddHeader.center.text = "&A"
            sheet.oddFooter.left.text, sheet.oddFooter.right.text = "10.04.2026 12:30", "&P"
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def rasterise(pdf: bytes, dpi=300) -> list[Image.Image]:
    with tempfile.TemporaryDirectory() as name:
        command = [ensure("poppler=25") / "bin/pdftoppm", "-r", str(dpi), "-gray", "-", "page"]
        subprocess.run(command, input=pdf, cwd=name, check=True, capture_output=True)
        return [Image.open(io.BytesIO(path.read_bytes())) for path in sorted(Path(name).iterdir())]


@dataclass(frozen=True)
class Scanner:
    """What a scanner does to a page. Blur is in pixels; noise, paper and threshold are levels of gray."""

    skew: float = 0
    blur: float = 0
    noise: float = 0
    paper: int = 255
    #: Specks of dust on the page.
    dust: int = 0
    #: Makes the scan black and white.
    threshold: int | None = None
    jpeg_quality: int | None = None

    def scan(self, page: Image.Image, seed=0) -> Image.Image:
        """Each seed also lays the page a little differently on the glass."""
        rng = np.random.default_rng(seed)
        shift = tuple(rng.integers(-25, 25, 2).tolist())
        page = page.rotate(self.skew, Image.Resampling.BICUBIC, translate=shift, fillcolor=255, expand=True)
        pixels = np.array(page)
        for y, x, size in rng.integers((0, 0, 1), (page.height, page.width, 5), (self.dust, 3)):
            pixels[y : y + size, x : x + size] = 40
        pixels = np.asarray(Image.fromarray(pixels).filter(ImageFilter.GaussianBlur(self.blur)))
        pixels = pixels * np.float32(self.paper / 255) + self.noise * rng.standard_normal(pixels.shape, "f")
        if self.threshold:
            return Image.fromarray(pixels > self.threshold)
        scan = Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
        return (
            Image.open(io.BytesIO(saved(scan, "JPEG", quality=self.jpeg_quality)))
            if self.jpeg_quality
            else scan
        )


def saved(image: Image.Image, file_format="PNG", **options) -> bytes:
    file = io.BytesIO()
    image.save(file, file_format, **({"compress_level": 1} | options))
    return file.getvalue()


def as_pdf(pages: list[Image.Image], dpi=300) -> bytes:
    """A PDF of pictures alone, as a scanner makes it."""
    return saved(
        pages[0],
        "PDF",
        save_all=True,
        append_images=pages[1:],
        resolution=dpi,
        **({} if pages[0].mode == "1" else {"quality": 92}),
    )
