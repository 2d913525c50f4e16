"""Rebuilds the samples that are looked at. Needs what make.py does."""

import shutil
import struct
import tempfile
from io import BytesIO
from pathlib import Path

import pptx
from make import SOURCES, convert
from PIL import Image
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.enum.shapes import MSO_SHAPE
from pptx.util import Cm

WIDTH, HEIGHT = 160, 16


def encoded(image: Image.Image, kind: str, **options: object) -> BytesIO:
    file = BytesIO()
    image.save(file, kind, **options)
    return file


def halves(mode: str, left: str, right: str) -> Image.Image:
    image = Image.new(mode, (WIDTH, HEIGHT), right)
    image.paste(left, (0, 0, WIDTH // 2, HEIGHT))
    return image


def fax() -> bytes:
    """Group 4 calls the set bits black, and Pillow white."""
    file = encoded(halves("1", "white", "black"), "TIFF", compression="group4")
    tags = Image.open(file).tag_v2
    (start,), (length,) = tags[273], tags[279]
    return file.getvalue()[start : start + length]


def jbig2() -> bytes:
    """A page and one generic region, which may be coded as a fax is."""
    page = struct.pack(">IIIIBH", WIDTH, HEIGHT, 0, 0, 0, 0)
    region = struct.pack(">IIIIBB", WIDTH, HEIGHT, 0, 0, 0, 1) + fax()
    segments = enumerate([(48, page), (38, region)])
    return b"".join(struct.pack(">IBBBI", number, kind, 0, 1, len(data)) + data for number, (kind, data) in segments)


def write_scans(path: Path) -> None:
    """Each page is black on the left and white on the right, in another compression."""
    grey = halves("L", "black", "white")
    scans = [
        (b"8/Filter/DCTDecode", encoded(grey, "JPEG").getvalue()),
        (b"8/Filter/JPXDecode", encoded(grey, "JPEG2000").getvalue()),
        (b"1/Filter/JBIG2Decode", jbig2()),
        (b"1/Filter/CCITTFaxDecode/DecodeParms<</K -1/Columns %d>>" % WIDTH, fax()),
    ]
    stream = b"<<%s/Length %d>>stream\n%s\nendstream"
    drawing = b"%d 0 0 %d 0 0 cm /I Do" % (WIDTH, HEIGHT)
    pages = b"<</Type/Pages/Count 4/Kids[4 0 R 6 0 R 8 0 R 10 0 R]/MediaBox[0 0 %d %d]>>" % (WIDTH, HEIGHT)
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", pages, stream % (b"", len(drawing), drawing)]
    for coding, data in scans:
        page = b"<</Type/Page/Parent 2 0 R/Contents 3 0 R/Resources<</XObject<</I %d 0 R>>>>>>" % (len(objects) + 2)
        image = b"/Subtype/Image/Width %d/Height %d/ColorSpace/DeviceGray/BitsPerComponent " % (WIDTH, HEIGHT)
        objects += [page, stream % (image + coding, len(data), data)]
    pdf, table = b"%PDF-1.5\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, content in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(pdf)
        pdf += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    trailer = b"trailer\n<</Root 1 0 R/Size %d>>\nstartxref\n%d\n%%%%EOF\n" % (len(objects) + 1, len(pdf))
    path.write_bytes(pdf + table + trailer)


def empty_emf() -> BytesIO:
    header = struct.pack("<II8i4sIIIHH", 1, 88, 0, 0, 99, 99, 0, 0, 2645, 2645, b" EMF", 0x10000, 108, 2, 1, 0)
    return BytesIO(header + struct.pack("<III4i", 0, 0, 0, 1024, 768, 270, 203) + struct.pack("<5I", 14, 20, 0, 16, 20))


def write_plots(path: Path) -> None:
    """The slides are flat, so that tests draw few pixels."""
    deck = pptx.Presentation()
    deck.slide_height = Cm(4)
    titles = ["Peat growth by year", "Spare slide on ferns", "Depth of the bog is 97.3 metres", "Moss in a chart"]
    _, spare, depth, moss = slides = [deck.slides.add_slide(deck.slide_layouts[6]) for _ in titles]
    for slide, title in zip(slides, titles):
        slide.shapes.add_textbox(0, 0, Cm(25), Cm(1)).text_frame.text = title
    place = (Cm(2), Cm(1.5), Cm(21), Cm(2))
    spare.element.set("show", "0")
    spare.shapes.add_picture(encoded(halves("RGB", "lime", "lime"), "TIFF"), *place)
    depth.shapes.add_picture(encoded(halves("RGB", "blue", "red"), "PNG"), *place).crop_left = 0.5
    turned = depth.shapes.add_picture(encoded(halves("RGB", "black", "white"), "JPEG"), Cm(23), Cm(2), Cm(2), Cm(0.2))
    turned.rotation = 90
    depth.shapes.add_picture(empty_emf(), 0, Cm(3), Cm(1), Cm(1))
    depth.shapes.add_shape(MSO_SHAPE.RIGHT_ARROW, 0, Cm(2), Cm(1), Cm(1))
    data = CategoryChartData()
    data.categories = ["Wet", "Dry"]
    data.add_series("Moss", [3, 1])
    moss.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, *place, data)
    deck.save(path)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_scans(folder / "scans.pdf")
        write_plots(folder / "plots.pptx")
        convert(folder, "plots.pptx", "odp", "plots.odp")
        convert(folder, "plots.pptx", "pdf", "plots.pdf")
        for sample in folder.glob("*.*"):
            shutil.copy(sample, SOURCES.parent)


if __name__ == "__main__":
    main()
