"""The names of file formats that are not plain UTF-8 text, for error messages."""

import re

_SIGNATURE_TO_NAME = {
    rb"\s*%PDF-\d": "PDF",
    rb"\s*\{\\rtf": "RTF",
    rb"%!PS": "PostScript",
    rb"\xd0\xcf\x11\xe0": "Microsoft Office (Word, Excel or PowerPoint)",
    rb"PK\x03\x04": "ZIP (or Word, Excel, OpenDocument or EPUB)",
    rb"\x1f\x8b": "gzip, without the suffix .gz",
    rb"BZh[1-9]1AY": "bzip2",
    rb"\xfd7zXZ": "xz",
    rb"\x28\xb5\x2f\xfd": "Zstandard",
    rb"(?s).{257}ustar[ \0]+0*\0": "tar",
    rb"PAR1\x15": "Parquet",
    rb"ARROW1\0": "Arrow",
    rb"SQLite format 3\0": "SQLite",
    rb"\x89PNG": "PNG",
    rb"\xff\xd8\xff": "JPEG",
    rb"\xff\xfe\0\0|\0\0\xfe\xff": "UTF-32 text",
    rb"\xff\xfe|\xfe\xff": "UTF-16 text",
}
_NAME_TO_SUFFIXES = {
    "PDF": ".pdf",
    "RTF": ".rtf",
    "Word": ".doc .docx .docm",
    "Excel": ".xls .xlsx .xlsm",
    "PowerPoint": ".ppt .pptx",
    "OpenDocument": ".odt .ods .odp",
    "EPUB": ".epub",
    "Pages": ".pages",
    "ZIP": ".zip",
    "Parquet": ".parquet",
    "GIF": ".gif",
    "MP3": ".mp3",
    "WAV": ".wav",
}
BINARY_SUFFIX_TO_NAME = {
    suffix: name for name, suffixes in _NAME_TO_SUFFIXES.items() for suffix in suffixes.split()
}


def find_binary_format(first_line: str) -> str | None:
    """Return the name of the format whose signature starts a line that was decoded with `surrogateescape`."""
    prefix = first_line[:512].encode(errors="surrogateescape")
    return next((name for pattern, name in _SIGNATURE_TO_NAME.items() if re.match(pattern, prefix)), None)
