"""Pixels as PNG and PDF files. Pillow and typst would each take longer to pack a map than we to draw it."""

import struct

from isal import isal_zlib
from PIL.Image import Image

_BAND = 64


def png(image: Image) -> bytes:
    header = struct.pack(">IIBBBBB", *image.size, 8, 2, 0, 0, 0)  # 8 bits each of red, green and blue
    # Each row begins with a zero, for no filter: flat colours pack best as they are.
    chunks = b"IHDR" + header, b"IDAT" + _packed(image, lead=b"\0"), b"IEND"
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", isal_zlib.crc32(chunk))
        for chunk in chunks
    )


def one_page_pdf(image: Image) -> bytes:
    """Typst copies a PDF into a document as it is, but would unpack a PNG and pack it again."""
    width, height = image.size
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 %d %d]/Contents 4 0 R/Resources<</XObject<</Map 5 0 R>>>>>>"
        % (width, height),
        _stream(b"", b"%d 0 0 %d 0 0 cm /Map Do" % (width, height)),
        _stream(
            b"/Subtype/Image/Width %d/Height %d/ColorSpace/DeviceRGB/BitsPerComponent 8/Filter/FlateDecode"
            % (width, height),
            _packed(image),
        ),
    ]
    body, places = b"%PDF-1.4\n", b"0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        places += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%b\nendobj\n" % (number, content)
    count = len(objects) + 1
    trailer = b"trailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (count, len(body))
    return body + b"xref\n0 %d\n" % count + places + trailer


def _packed(image: Image, lead: bytes = b"") -> bytes:
    """Its rows, each after the `lead` of zeros. A band at a time stays in the processor's cache."""
    packer, pieces = isal_zlib.compressobj(), []
    for top in range(0, image.height, _BAND):
        band = image.crop((0, top, image.width, min(top + _BAND, image.height)))
        padded = memoryview(band.tobytes("raw", "RGB", 3 * image.width + len(lead)))
        pieces += [packer.compress(lead), packer.compress(padded[: len(padded) - len(lead)])]
    return b"".join([*pieces, packer.flush()])


def _stream(entries: bytes, data: bytes) -> bytes:
    return b"<<%b/Length %d>>\nstream\n%b\nendstream" % (entries, len(data), data)
