import argparse
from pathlib import Path

from apps.ops.host.errors import OperatorError
from apps.ops.translations import catalogues
from apps.ops.translations.extraction import extract


def translations(root: Path, argv: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="roost translations",
        description="Update each catalogue in locale/ from the source, check it, and compile it.",
    )
    parser.parse_args(argv)
    if not (root / "apps").is_dir():
        raise OperatorError("This works in a copy of Roost's source, as `./run translations`.")
    template, faults = extract(root), []
    for folder in sorted(root.glob("locale/*/")):
        catalogue = catalogues.updated(folder.name, catalogues.read(folder), template)
        path = catalogues.po_path(folder)
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(catalogues.as_po(catalogue))
        path.with_suffix(".mo").write_bytes(catalogues.as_mo(catalogue))
        faults += [f"{path.relative_to(root)}: {each}" for each in catalogues.faults(catalogue)]
        left = len(catalogues.unfinished(catalogue))
        print(f"{folder.name}: {len(catalogue)} messages, {left} untranslated or fuzzy")
    if faults:
        raise OperatorError("\n".join(["These translations were left out:", *faults]))
