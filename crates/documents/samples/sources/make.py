"""Rebuilds the samples. Needs pdflatex, lualatex, LibreOffice, qpdf, python-pptx, python-docx and Pillow."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import docx
import pptx
from PIL import Image, ImageDraw
from pptx.util import Cm

SOURCES = Path(__file__).resolve().parent


def run(folder: Path, *command: str) -> None:
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)


def typeset(folder: Path, engine: str, name: str, source: str, prelude: str = "") -> None:
    shutil.copy(SOURCES / source, folder)
    run(folder, engine, "-interaction=nonstopmode", f"-jobname={name}", rf"{prelude}\input{{{source}}}")


def convert(folder: Path, source: str, to: str, name: str) -> None:
    run(folder, "soffice", "--headless", "--convert-to", to, "--outdir", "converted", source)
    (folder / "converted" / source).with_suffix(f".{to}").rename(folder / name)


def write_slides(path: Path) -> None:
    deck = pptx.Presentation()
    last = deck.slides.add_slide(deck.slide_layouts[5])
    last.shapes.title.text = "Hits by layer"
    table = last.shapes.add_table(2, 2, Cm(2), Cm(6), Cm(16), Cm(3)).table
    for index, text in enumerate(["Layer", "Hits", "Pixel", "4096"]):
        table.cell(*divmod(index, 2)).text = text
    for title, body, notes in [
        ("Efficient track finding", "Zoë Müller\vR&D group", None),
        ("Offline workflow", "The first fit is sufficiently different\nτ → μν at Δη < 0.4", "Thank the shifters"),
    ]:
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text = title
        slide.placeholders[1].text = body
        if notes:
            slide.notes_slide.notes_text_frame.text = notes
    # The slide stored first is shown last, so that the order of the parts is not that of the talk.
    order = deck.slides._sldIdLst
    order.append(order[0])
    deck.save(path)


def write_report(path: Path) -> None:
    report = docx.Document()
    report.add_heading("Efficient track finding")
    report.add_paragraph("Zoë Müller\tR&D group")
    report.add_page_break()
    report.add_paragraph("The first fit of τ → μν is sufficiently different")
    table = report.add_table(2, 2)
    for index, text in enumerate(["Layer", "Hits", "Pixel", "4096"]):
        table.cell(*divmod(index, 2)).text = text
    report.save(path)


def write_scan(path: Path) -> None:
    page = Image.new("1", (400, 300), 1)
    ImageDraw.Draw(page).text((40, 40), "Only pixels here", fill=0)
    page.save(path)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        typeset(folder, "pdflatex", "beamer", "beamer.tex")
        typeset(folder, "pdflatex", "beamer-modern", "beamer.tex", r"\def\modern{}")
        typeset(folder, "pdflatex", "beamer-bitmap", "beamer.tex", r"\def\bitmap{}")
        typeset(folder, "lualatex", "beamer-lua", "beamer.tex")
        typeset(folder, "pdflatex", "two-columns", "two-columns.tex")
        write_slides(folder / "slides.pptx")
        convert(folder, "slides.pptx", "odp", "slides.odp")
        convert(folder, "slides.pptx", "pdf", "impress.pdf")
        write_report(folder / "report.docx")
        convert(folder, "report.docx", "odt", "report.odt")
        convert(folder, "report.docx", "pdf", "writer.pdf")
        write_scan(folder / "scan.pdf")
        run(folder, "qpdf", "--encrypt", "secret", "owner", "256", "--", "writer.pdf", "password.pdf")
        run(folder, "qpdf", "--encrypt", "", "owner", "256", "--print=none", "--", "writer.pdf", "no-printing.pdf")
        for sample in folder.iterdir():
            if sample.suffix in {".pdf", ".pptx", ".docx", ".odp", ".odt"}:
                shutil.copy(sample, SOURCES.parent)


if __name__ == "__main__":
    main()
